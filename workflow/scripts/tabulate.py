from scirel.workflow.jobs.reports import tabulate
from scirel.workflow.runner import run_job

run_job(snakemake, tabulate)
