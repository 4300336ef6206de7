"""Moving arrays to a device, and running batches on several threads."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import torch
from threadpoolctl import ThreadpoolController
from torch import Tensor, nn


def get_module_device(module: nn.Module) -> torch.device:
    return next(module.parameters()).device


def to_tensor(array: np.ndarray, device: torch.device) -> Tensor:
    return torch.from_numpy(array).to(device, non_blocking=True)


def map_in_threads[Task, Result](
    function: Callable[[Task], Result], tasks: Iterable[Task], device: torch.device
) -> list[Result]:
    """Apply `function` to each of `tasks` without gradients. On a CPU, each task runs on one of torch's threads.

    Threads that cooperate on one product synchronize at every step, which on a busy machine costs many times the work.
    """

    def run_task(task: Task) -> Result:
        with torch.no_grad():
            return function(task)

    thread_count = torch.get_num_threads()
    if thread_count == 1 or device.type != "cpu":
        return list(map(run_task, tasks))
    try:
        with (
            _get_blas_controller().limit(limits=1),
            ThreadPoolExecutor(thread_count, "scirel", initializer=torch.set_num_threads, initargs=(1,)) as pool,
        ):
            return list(pool.map(run_task, tasks))
    finally:
        torch.set_num_threads(thread_count)


@cache
def _get_blas_controller() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
