"""Selecting the runtime. This is the only module through which the pipelines reach one."""

from scirel.inference.backends.base import Runtime


def get_runtime() -> Runtime:
    from scirel.inference.backends.pytorch.runtime import TorchRuntime  # torch takes seconds to import

    return TorchRuntime()
