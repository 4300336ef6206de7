from scirel.workflow.jobs.installation import install_model
from scirel.workflow.runner import run_job

run_job(snakemake, install_model)
