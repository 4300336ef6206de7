from scirel.workflow.jobs.downloads import download_pdfs
from scirel.workflow.runner import run_job

run_job(snakemake, download_pdfs)
