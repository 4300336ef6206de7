from scirel.workflow.jobs.prediction import write_official_lines
from scirel.workflow.runner import run_job

run_job(snakemake, write_official_lines)
