from scirel.workflow.jobs.datasets import parse_documents
from scirel.workflow.runner import run_job

run_job(snakemake, parse_documents)
