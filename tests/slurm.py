"""A one-node Slurm cluster on the loopback interface, with two fake GPUs. It needs root."""

import os
import signal
import socket
import stat
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

CONFIG_DIRECTORY = Path("/etc/slurm")  # Snakemake's plugin drops SLURM_CONF, so no other directory works
GPU_COUNT = 2
STARTUP_TIMEOUT_SECONDS = 30
POLL_INTERVAL_SECONDS = 0.5


@contextmanager
def run_cluster(state_directory):
    """Run the daemons, with their state in `state_directory`, until the block exits."""
    config_files = build_config_files(state_directory)
    try:
        for path, text in config_files.items():
            path.write_text(text)
        null_device = Path(os.devnull).stat().st_rdev
        for index in range(GPU_COUNT):
            os.mknod(state_directory / f"gpu{index}", stat.S_IFCHR | 0o666, null_device)
        start_munge(state_directory)
        subprocess.run(["slurmctld"], check=True)
        subprocess.run(["slurmd"], check=True)
        wait_until_node_is_idle()
        yield
    finally:
        for pid_file in state_directory.glob("*.pid"):
            with suppress(OSError):
                os.kill(int(pid_file.read_text()), signal.SIGTERM)
        for path in config_files:
            path.unlink(missing_ok=True)


def build_config_files(state_directory):
    """Return the text of each config file, by its path."""
    host = socket.gethostname().partition(".")[0]
    settings = {
        "ClusterName": "scirel",
        "SlurmctldHost": f"{host}(127.0.0.1)",
        "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",
        "AuthInfo": f"socket={state_directory}/munge.sock",
        "StateSaveLocation": state_directory,
        "SlurmdSpoolDir": state_directory,
        "JobCompType": "jobcomp/filetxt",
        "JobCompLoc": state_directory / "completed",
        "ProctrackType": "proctrack/linuxproc",
        "MailProg": "/bin/true",
        "SelectType": "select/cons_tres",
        "SchedulerParameters": "batch_sched_delay=0",
        "SlurmdParameters": "config_overrides",
        "ReturnToService": 2,
        "GresTypes": "gpu",
        "NodeName": f"{host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=16000 Gres=gpu:{GPU_COUNT}",
        "PartitionName": "main Nodes=ALL Default=YES State=UP",
    }
    for daemon in ("Slurmctld", "Slurmd"):
        settings[f"{daemon}PidFile"] = state_directory / f"{daemon}.pid"
        settings[f"{daemon}LogFile"] = state_directory / f"{daemon}.log"
    return {
        CONFIG_DIRECTORY / "slurm.conf": "".join(f"{key}={value}\n" for key, value in settings.items()),
        CONFIG_DIRECTORY / "gres.conf": f"Name=gpu File={state_directory}/gpu[0-{GPU_COUNT - 1}]\n",
    }


def start_munge(state_directory):
    subprocess.run(["mungekey", "--create", f"--keyfile={state_directory}/munge.key"], check=True)
    suffixes = {"key-file": "key", "socket": "sock", "pid-file": "pid", "log-file": "log", "seed-file": "seed"}
    options = [f"--{option}={state_directory}/munge.{suffix}" for option, suffix in suffixes.items()]
    subprocess.run(["munged", "--force", *options], check=True)


def wait_until_node_is_idle():
    deadline = time.monotonic() + STARTUP_TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        process = subprocess.run(["sinfo", "--noheader", "--format=%T"], capture_output=True, text=True, check=False)
        if "idle" in process.stdout.split():
            return
        time.sleep(POLL_INTERVAL_SECONDS)
