# The terminal output, and the hooks that run before the first job and after the last.

from scirel.reporting.run_summary import format_run_summary
from scirel.workflow.terminal.handler import install_terminal_handler

SCORING_RULES = ("score", "cross_validate")
TERMINAL = install_terminal_handler(logger, workflow.output_settings) if workflow.is_main_process else None


onstart:
    if TERMINAL:
        TERMINAL.start(len(workflow.dag))


onsuccess:
    scoring_jobs = [job for job in workflow.dag.jobs if job.name in SCORING_RULES]
    dataset_titles = {job.output.scores: PLAN.get_dataset(job.wildcards.recipe).title for job in scoring_jobs}
    target_paths = list(workflow.dag.targetfiles)
    for job in workflow.dag.targetjobs:
        if job.rule in workflow.dag.targetrules:
            target_paths += job.output or job.input
    # `--touch` and `--immediate-submit` succeed without creating a missing target.
    existing_paths = sorted(path for path in target_paths if Path(path).exists())
    if TERMINAL:
        TERMINAL.stop()
    for line in format_run_summary(dataset_titles, existing_paths):
        print(line)


onerror:
    if TERMINAL:
        TERMINAL.stop(has_failed=True)
