from scirel.workflow.jobs.downloads import fetch_missing
from scirel.workflow.runner import run_job

run_job(snakemake, fetch_missing)
