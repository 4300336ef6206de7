from scirel.workflow.jobs.classifiers import score_members
from scirel.workflow.runner import run_job

run_job(snakemake, score_members)
