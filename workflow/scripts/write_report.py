from scirel.workflow.jobs.reports import write_report
from scirel.workflow.runner import run_job

run_job(snakemake, write_report)
