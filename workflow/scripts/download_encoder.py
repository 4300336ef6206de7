from scirel.workflow.jobs.downloads import download_encoder
from scirel.workflow.runner import run_job

run_job(snakemake, download_encoder)
