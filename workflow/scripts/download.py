from scirel.workflow.jobs.downloads import download
from scirel.workflow.runner import run_job

run_job(snakemake, download)
