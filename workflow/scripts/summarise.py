from scirel.workflow.jobs.evaluation import summarise
from scirel.workflow.runner import run_job

run_job(snakemake, summarise)
