"""The job that moves a complete exported model to its final path."""

from scirel.workflow.jobs.context import JobContext


def install_model(job: JobContext) -> None:
    job.get_input("directory").replace(job.get_output("directory"))
