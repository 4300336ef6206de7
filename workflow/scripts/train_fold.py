from scirel.workflow.jobs.classifiers import train_fold
from scirel.workflow.runner import run_job

run_job(snakemake, train_fold)
