from scirel.workflow.jobs.prediction import predict_folds
from scirel.workflow.runner import run_job

run_job(snakemake, predict_folds)
