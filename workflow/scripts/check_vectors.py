from scirel.workflow.jobs.embeddings import check_vectors
from scirel.workflow.runner import run_job

run_job(snakemake, check_vectors)
