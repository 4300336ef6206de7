from scirel.workflow.jobs.evaluation import score
from scirel.workflow.runner import run_job

run_job(snakemake, score)
