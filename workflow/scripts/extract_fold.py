from scirel.workflow.jobs.extractors import extract_fold
from scirel.workflow.runner import run_job

run_job(snakemake, extract_fold)
