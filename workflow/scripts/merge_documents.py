from scirel.workflow.jobs.datasets import merge_documents
from scirel.workflow.runner import run_job

run_job(snakemake, merge_documents)
