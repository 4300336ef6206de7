"""Selecting the torch device on which a command or a job runs."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from scirel.core.errors import ScirelError
from scirel.core.hardware import UNUSABLE_GPU_WARNING, acquire_gpu_lock, list_driver_gpus

log = logging.getLogger(__name__)


def list_usable_gpus() -> list[int]:
    """Return the indices of the CUDA devices on which a kernel runs. torch also lists those it has no kernels for."""
    import torch

    def can_run_kernel(index: int) -> bool:
        try:
            return bool(torch.ones(1, device=f"cuda:{index}").add(1).item())
        except RuntimeError:
            return False

    with warnings.catch_warnings(action="ignore"):
        indices = range(torch.cuda.device_count() if torch.cuda.is_available() else 0)
        # A probe allocates memory on its device until the process exits, so each compute capability is probed once.
        index_by_capability = {torch.cuda.get_device_capability(index): index for index in indices}
        supported = {capability for capability, index in index_by_capability.items() if can_run_kernel(index)}
        return [index for index in indices if torch.cuda.get_device_capability(index) in supported]


@contextmanager
def acquire_device(requested_device: str) -> Iterator[str]:
    """Yield the torch device for `requested_device`, which is `auto`, `cpu` or `cuda`."""
    if requested_device == "cpu":
        yield "cpu"
        return
    import torch

    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # cuBLAS is deterministic only with this setting
    usable_indices = list_usable_gpus()
    names_by_index = dict(enumerate(list_driver_gpus()))
    if not usable_indices:
        if requested_device == "cuda":
            raise ScirelError(
                f"device: `cuda` was requested, but torch {torch.__version__} finds no GPU that it can use. Use `auto`."
            )
        if names_by_index:
            log.warning(UNUSABLE_GPU_WARNING)
        yield "cpu"
        return
    torch.use_deterministic_algorithms(True)
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    with acquire_gpu_lock([names_by_index.get(index, str(index)) for index in usable_indices]) as position:
        torch.cuda.set_device(usable_indices[position])
        yield f"cuda:{usable_indices[position]}"
