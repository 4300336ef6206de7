import pytest
import torch

from scirel.core.errors import ScirelError
from scirel.core.hardware import UNUSABLE_GPU_WARNING
from scirel.inference.backends.devices import acquire_device, list_usable_gpus
from scirel.workflow.gpus import count_gpus

requires_no_gpu = pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")


@pytest.fixture
def driver_gpu(tmp_path, monkeypatch):
    """An `nvidia-smi` that lists one GPU."""
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'GPU 0: a'\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.chdir(tmp_path)


@requires_no_gpu
def test_acquire_device_rejects_cuda_without_a_gpu():
    with pytest.raises(ScirelError, match="finds no GPU"), acquire_device("cuda"):
        pass


@requires_no_gpu
def test_acquire_device_warns_of_a_gpu_that_torch_cannot_use(driver_gpu, caplog):
    with acquire_device("auto") as device:
        assert device == "cpu"
    assert caplog.messages == [UNUSABLE_GPU_WARNING]


@pytest.mark.slow
@requires_no_gpu
def test_count_gpus_excludes_a_gpu_that_torch_cannot_use(driver_gpu):
    gpu_count, warnings = count_gpus()
    assert (gpu_count, list(warnings)) == (0, [UNUSABLE_GPU_WARNING])


def test_list_usable_gpus_excludes_a_gpu_without_kernels(monkeypatch):
    def create_tensor(size, device):
        if device == "cuda:0":
            raise RuntimeError("no kernel image is available")
        return torch.zeros(size)

    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("torch.cuda.device_count", lambda: 3)
    monkeypatch.setattr("torch.cuda.get_device_capability", lambda index: (9, 0) if index else (7, 0))
    monkeypatch.setattr("torch.ones", create_tensor)
    assert list_usable_gpus() == [1, 2]
