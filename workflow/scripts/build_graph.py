from scirel.workflow.jobs.graph import build_graph
from scirel.workflow.runner import run_job

run_job(snakemake, build_graph)
