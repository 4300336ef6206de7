"""Counting the usable GPUs without importing torch into Snakemake's process."""

import subprocess
import sys
from importlib import metadata
from pathlib import Path

from scirel.core.files import read_json, write_json
from scirel.core.hardware import UNUSABLE_GPU_WARNING, list_driver_gpus
from scirel.workflow.digests import compute_digest
from scirel.workflow.paths import STATE_DIRECTORY

COUNT_PROGRAM = "from scirel.inference.backends.devices import list_usable_gpus; print(len(list_usable_gpus()))"
DRIVER_QUERY_COMMAND = ["nvidia-smi", "--query-gpu=uuid,driver_version", "--format=csv"]


def count_gpus() -> tuple[int, list[str]]:
    """Return the number of GPUs that torch can use, and any warnings.

    Importing torch is slow, so a positive count is cached.
    """
    gpu_names = list_driver_gpus()
    if not gpu_names:
        return 0, []
    cache_path = _get_cache_path(gpu_names)
    if cache_path.exists():
        return read_json(cache_path), []
    gpu_count = _count_gpus_in_subprocess()
    if not gpu_count:
        return 0, [UNUSABLE_GPU_WARNING]
    write_json(cache_path, gpu_count)
    return gpu_count, []


def _get_cache_path(gpu_names: list[str]) -> Path:
    """Return a path that depends on `gpu_names`, the GPUs' UUIDs, and the versions of the driver and torch."""
    torch_version = next((distribution.version for distribution in metadata.distributions(name="torch")), "")
    driver_output = subprocess.run(DRIVER_QUERY_COMMAND, capture_output=True, check=False).stdout
    return STATE_DIRECTORY / f"gpus-{compute_digest((gpu_names, torch_version, driver_output))}.json"


def _count_gpus_in_subprocess() -> int:
    program = f"import sys; sys.path[:] = {sys.path!r}; {COUNT_PROGRAM}"
    process = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    output = process.stdout.strip()
    return int(output) if output.isdigit() else 0
