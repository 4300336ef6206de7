from scirel.workflow.jobs.extractors import label_text
from scirel.workflow.runner import run_job

run_job(snakemake, label_text)
