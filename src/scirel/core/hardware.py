"""CPU and GPU discovery that needs no torch, and the locks that spread jobs over GPUs."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

UNUSABLE_GPU_WARNING = (
    "torch cannot use the GPU that nvidia-smi lists, so jobs run on the CPU. "
    "Install a build of torch that supports the GPU and its driver."
)


def count_usable_cores() -> int:
    return os.process_cpu_count() or 1


def list_driver_gpus() -> list[str]:
    """Return the names of the GPUs that the driver exposes, as `CUDA_VISIBLE_DEVICES` spells them."""
    if not shutil.which("nvidia-smi"):
        return []
    visible_devices = os.environ.get("CUDA_VISIBLE_DEVICES")
    if visible_devices is not None:
        names = [name.strip() for name in visible_devices.split(",")]
        return [name for name in names if name not in ("", "-1")]
    output = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, check=False).stdout
    gpu_count = sum(line.startswith("GPU ") for line in output.splitlines())
    return [str(index) for index in range(gpu_count)]


@contextmanager
def acquire_gpu_lock(gpu_names: list[str]) -> Iterator[int]:
    """Lock a slot on the GPU with the fewest jobs, and yield its index in `gpu_names`.

    The operating system releases the lock of a job that is killed.
    """
    from filelock import FileLock, Timeout

    lock_directory = Path(tempfile.gettempdir(), f"scirel-gpus-{os.getuid()}")
    for slot in count():
        for index, name in enumerate(gpu_names):
            try:
                lock = FileLock(lock_directory / f"{name.replace('/', '-')}.{slot}.lock").acquire(blocking=False)
            except Timeout:
                continue
            with lock:
                yield index
            return
