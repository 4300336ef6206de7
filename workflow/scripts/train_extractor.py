from scirel.workflow.jobs.extractors import train_extractor
from scirel.workflow.runner import run_job

run_job(snakemake, train_extractor)
