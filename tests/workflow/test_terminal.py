"""The terminal handler, on the records of real Snakemake runs of a minimal workflow."""

import os
import subprocess
import sys

import pytest
from support import ROOT, run_scirel

pytestmark = pytest.mark.slow

SNAKEFILE = """
from scirel.workflow.terminal.handler import install_terminal_handler

TERMINAL = install_terminal_handler(logger, workflow.output_settings)

onstart:
    TERMINAL.start(len(workflow.dag))

onsuccess:
    TERMINAL.stop()

onerror:
    TERMINAL.stop(has_failed=True)

rule warn:
    output: touch("warn.txt")
    log: "warn.log"
    shell: "echo noise >&2; seq -f '2027-01-01 10:00:00,000 WARNING number %g' 20 >{log}"

rule log_error:
    log: "log_error.log"
    shell: "echo '2027-01-01 10:00:00,000 ERROR invalid input' >{log}; exit 1"

rule crash:
    log: "crash.log"
    shell: "echo 'Segmentation fault' >&2; exit 139"

rule omit_output:
    output: "omitted.txt"
    shell: "true"

rule train_member:
    output: "member{index}.txt"
    log: "member{index}.log"
    resources: mem_mb=100, runtime=1
    shell: "true"
"""


def run_snakemake(directory, *arguments, environment=None):
    """Run `SNAKEFILE` in `directory`, and return the lines of its output."""
    (directory / "Snakefile").write_text(SNAKEFILE)
    command = [sys.executable, "-m", "snakemake", "--cores", "1", "--scheduler", "greedy", "--latency-wait", "0"]
    process = subprocess.run(
        [*command, *arguments],
        env=environment,
        cwd=directory,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    return process.stdout.splitlines()


def run_group_on_stub_cluster(directory, **stubs):
    """Submit one group through the generic profile. `stubs` maps each of Slurm's programs to its shell code."""
    for name, code in stubs.items():
        (directory / name).write_text(f"#!/bin/sh\n{code}\n")
        (directory / name).chmod(0o755)
    environment = os.environ | {"PATH": f"{directory}:{os.environ['PATH']}"}
    options = ["--profile", ROOT / "profiles/generic", "--retries", "0", "--seconds-between-status-checks", "0"]
    _profile_line, *lines = run_snakemake(directory, "member0.txt", "member1.txt", *options, environment=environment)
    return lines


@pytest.fixture(scope="module")
def failure_lines(tmp_path_factory):
    targets = ["log_error", "crash", "omit_output"]
    return run_snakemake(tmp_path_factory.mktemp("terminal"), *targets, "--keep-going")


def test_terminal_handler_shows_only_first_warnings_of_successful_run(tmp_path):
    warnings = [f"Warning: number {number}" for number in range(1, 13)]
    assert run_snakemake(tmp_path, "warn") == [*warnings, "More warnings are in the jobs' logs."]


def test_terminal_handler_reports_up_to_date_targets(tmp_path):
    (tmp_path / "warn.txt").touch()
    (line,) = run_snakemake(tmp_path, "warn")
    assert line.startswith("Nothing to be done")


def test_terminal_handler_shows_only_logged_error_of_failed_run(tmp_path):
    assert run_snakemake(tmp_path, "log_error") == ["Error in log_error: invalid input"]


def test_terminal_handler_shows_standard_error_of_job_with_empty_log(failure_lines):
    index = failure_lines.index("Error in crash: the job failed, or was killed.")
    assert failure_lines[index + 1] == "Segmentation fault"


def test_terminal_handler_shows_snakemake_exception(failure_lines):
    assert any(line.startswith("MissingOutputException in rule omit_output") for line in failure_lines)


def test_terminal_handler_shows_why_group_was_refused(tmp_path):
    (tmp_path / "member0.log").write_text("2027-01-01 10:00:00,000 ERROR from an earlier run")
    lines = run_group_on_stub_cluster(tmp_path, sbatch="echo 'sbatch: error: Invalid account' >&2; exit 1")
    assert lines == [
        "Error in train_member: the job could not be submitted.",
        "Error submitting jobscript (exit code 1):",
        "sbatch: error: Invalid account",
    ]


def test_terminal_handler_shows_state_of_timed_out_group(tmp_path):
    lines = run_group_on_stub_cluster(tmp_path, sbatch="touch member0.log; echo 7", squeue="echo TIMEOUT")
    assert lines == [
        "Error in train_member: the cluster job 7 did not complete.",
        "Slurm's state for job 7 is TIMEOUT. Its log is .snakemake/cluster_logs/7.log",
    ]


def test_terminal_handler_prefers_logged_error_of_group(tmp_path):
    sbatch = "echo '2027-01-01 10:00:00,000 ERROR invalid input' >member1.log; echo 7"
    lines = run_group_on_stub_cluster(tmp_path, sbatch=sbatch, squeue="echo FAILED")
    assert lines == ["Error in train_member: invalid input"]


def test_run_summary_omits_target_that_touch_does_not_create(tmp_path):
    process = run_scirel("run", "--cores", "1", "--touch", "resources/linguistics/wordnet.zip", cwd=tmp_path)
    assert process.returncode == 0, process.stderr
    assert process.stdout == ""
