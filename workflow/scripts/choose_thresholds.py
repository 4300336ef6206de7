from scirel.workflow.jobs.extractors import choose_thresholds
from scirel.workflow.runner import run_job

run_job(snakemake, choose_thresholds)
