from scirel.workflow.jobs.embeddings import write_vectors
from scirel.workflow.runner import run_job

run_job(snakemake, write_vectors)
