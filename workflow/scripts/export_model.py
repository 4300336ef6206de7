from scirel.workflow.jobs.models import export_model
from scirel.workflow.runner import run_job

run_job(snakemake, export_model)
