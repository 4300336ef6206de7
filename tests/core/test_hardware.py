import pytest

from scirel.core.hardware import acquire_gpu_lock, list_driver_gpus


@pytest.mark.parametrize(("visible_devices", "expected"), [(None, ["0", "1", "2"]), ("2,0", ["2", "0"])])
def test_list_driver_gpus_respects_visible_devices(visible_devices, expected, tmp_path, monkeypatch):
    (tmp_path / "nvidia-smi").write_text('#!/bin/sh\nfor index in 0 1 2; do echo "GPU $index: name"; done\n')
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    if visible_devices:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible_devices)
    assert list_driver_gpus() == expected


def test_acquire_gpu_lock_selects_the_gpu_with_the_fewest_jobs(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    gpu_names = ["2", "0"]
    with acquire_gpu_lock(gpu_names) as first:
        with acquire_gpu_lock(gpu_names) as second, acquire_gpu_lock(gpu_names) as third:
            assert (first, second, third) == (0, 1, 0)
        with acquire_gpu_lock(gpu_names) as after_release:
            assert after_release == 1
