from scirel.workflow.jobs.corpus import extract_abstracts
from scirel.workflow.runner import run_job

run_job(snakemake, extract_abstracts)
