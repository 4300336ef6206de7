from scirel.workflow.jobs.embeddings import build_lexicon
from scirel.workflow.runner import run_job

run_job(snakemake, build_lexicon)
