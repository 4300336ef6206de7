from scirel.workflow.jobs.classifiers import train_member
from scirel.workflow.runner import run_job

run_job(snakemake, train_member)
