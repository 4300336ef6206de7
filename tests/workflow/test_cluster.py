"""The cluster profiles, on a real Slurm."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
import slurm
from support import Project

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("cluster")]

POLLING_OPTIONS = ["--seconds-between-status-checks", "1", "--latency-wait", "5"]
SLURM_OPTIONS = ["--profile", "profiles/slurm", *POLLING_OPTIONS, "--slurm-init-seconds-before-status-checks", "1"]
GENERIC_OPTIONS = ["--profile", "profiles/generic", *POLLING_OPTIONS]


@pytest.fixture(scope="module")
def cluster():
    if not shutil.which("slurmctld") or os.geteuid() != 0:
        pytest.skip("needs root, and Slurm and munge installed")
    if (slurm.CONFIG_DIRECTORY / "slurm.conf").exists():
        pytest.skip("this machine has a Slurm configuration, which the test would replace")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory, slurm.run_cluster(Path(directory)):
        yield


def list_slurm_jobs(project):
    """Return the `scontrol` fields of each job that `project` submitted, oldest first."""
    lines = subprocess.check_output(["scontrol", "--oneliner", "show", "job"], text=True).splitlines()
    return [dict(re.findall(r"(\w+)=(\S*)", line)) for line in lines if str(project.directory) in line]


def list_gpu_jobs(project):
    return [job for job in list_slurm_jobs(project) if "gpu" in job.get("TresPerJob", "") + job.get("TresPerNode", "")]


def wait_for_running_gpu_job(project, process):
    """Return the id of the first running GPU job of `project`. Fail if `process` exits before there is one."""
    while True:
        for job in list_gpu_jobs(project):
            if job["JobState"] == "RUNNING":
                return job["JobId"]
        assert process.poll() is None
        time.sleep(0.3)


def test_slurm_profile_reproduces_sample_after_canceled_job(completed_project, tmp_path):
    project = Project.create(tmp_path / "slurm")
    command = project.build_command("results/sample/ensemble_f1.txt", *SLURM_OPTIONS)
    with subprocess.Popen(command, cwd=project.directory, stderr=subprocess.PIPE, text=True) as process:
        job_id = wait_for_running_gpu_job(project, process)
        subprocess.run(["scancel", job_id], check=True)
        _, output = process.communicate()
    assert process.returncode == 0, output
    assert re.search(rf"Error in train_member: the cluster job {job_id} did not complete.*\n.*'CANCELLED'", output)
    canceled_job, retried_job, *scoring_jobs = list_gpu_jobs(project)  # both members share a submission
    assert len(scoring_jobs) == 2
    assert canceled_job["JobState"] == "CANCELLED"
    assert retried_job["JobState"] == "COMPLETED"
    assert canceled_job["TresPerJob"] == retried_job["TresPerJob"] == "gres:gpu:1"
    assert canceled_job["TimeLimit"] < retried_job["TimeLimit"]
    assert project.read_reproducible_outputs() == completed_project.read_reproducible_outputs()


@pytest.mark.parametrize("options", [SLURM_OPTIONS, GENERIC_OPTIONS], ids=["slurm", "generic"])
def test_profile_shows_why_slurm_refused_group(options, project):
    excessive_memory = ["--set-resources", "train_member:mem_mb=1000000", "--retries", "0"]
    target = "results/sample/recipes/paper/member_scores/1.1.npy"
    output = project.run(target, "--forcerun", "train_member", *options, *excessive_memory, fails=True)
    assert output.count("Error in train_member: the job could not be submitted.\n") == 1
    assert "Memory specification can not be satisfied" in output


def test_generic_profile_requests_no_gpu_for_cpu_device(completed_project, project):
    target = "results/sample/recipes/paper/member_scores/1.1.npy"
    project.run(target, "--forcerun", "train_member", *GENERIC_OPTIONS, config={"device": "cpu"})
    assert [job["JobState"] for job in list_slurm_jobs(project)] == ["COMPLETED"] * 2
    assert list_gpu_jobs(project) == []
    assert project.read_reproducible_outputs() == completed_project.read_reproducible_outputs()


def test_slurm_profile_reproduces_local_graph(project):
    target = "results/sample/graph/index.html"
    config = {"members": 1, "graph": {"shards": 2}}
    project.run(target, config=config)
    relations_path = project.results / "graph/relations.tsv"
    expected_relations = relations_path.read_text()
    assert len(expected_relations.splitlines()) > 3
    shutil.rmtree(project.results / "papers")
    shutil.rmtree(relations_path.parent)
    project.run(target, *SLURM_OPTIONS, config=config)
    assert len(list_slurm_jobs(project)) == 5
    assert len(list_gpu_jobs(project)) == 2
    assert relations_path.read_text() == expected_relations
