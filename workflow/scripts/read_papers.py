from scirel.workflow.jobs.graph import read_papers
from scirel.workflow.runner import run_job

run_job(snakemake, read_papers)
