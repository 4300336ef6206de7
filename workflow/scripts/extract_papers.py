from scirel.workflow.jobs.graph import extract_papers
from scirel.workflow.runner import run_job

run_job(snakemake, extract_papers)
