from scirel.workflow.jobs.embeddings import train_word2vec
from scirel.workflow.runner import run_job

run_job(snakemake, train_word2vec)
