from scirel.workflow.jobs.corpus import gather_pdfs
from scirel.workflow.runner import run_job

run_job(snakemake, gather_pdfs)
