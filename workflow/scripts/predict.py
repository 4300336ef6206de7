from scirel.workflow.jobs.prediction import predict
from scirel.workflow.runner import run_job

run_job(snakemake, predict)
