from scirel.workflow.jobs.corpus import convert_pdfs
from scirel.workflow.runner import run_job

run_job(snakemake, convert_pdfs)
