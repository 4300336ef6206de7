from scirel.workflow.jobs.embeddings import import_vectors
from scirel.workflow.runner import run_job

run_job(snakemake, import_vectors)
