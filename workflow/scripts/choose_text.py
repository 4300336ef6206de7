from scirel.workflow.jobs.distillation import choose_text
from scirel.workflow.runner import run_job

run_job(snakemake, choose_text)
