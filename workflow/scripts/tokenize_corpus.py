from scirel.workflow.jobs.corpus import tokenize_corpus
from scirel.workflow.runner import run_job

run_job(snakemake, tokenize_corpus)
