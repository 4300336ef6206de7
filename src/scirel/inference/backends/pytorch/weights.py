"""Saving and loading a network's weights as safetensors."""

from collections.abc import Callable, Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from scirel.core.errors import ScirelError
from scirel.core.files import atomic_output_path
from scirel.inference.errors import summarize_exception
from scirel.modeling.precision import has_bfloat16

WEIGHTS_FILE = "weights.safetensors"


def to_half_precision(module: nn.Module) -> dict[str, Tensor]:
    """Return the weights of `module`, with its matrices in 16 bits.

    Linear layers take bfloat16, as their products did in training. Embeddings were not rounded in training, so they
    take the more precise float16.
    """
    dtypes = {
        f"{name}.weight": torch.bfloat16 if isinstance(submodule, nn.Linear) else torch.float16
        for name, submodule in module.named_modules()
        if isinstance(submodule, nn.Linear | nn.Embedding)
    }
    return {key: tensor.to(dtypes.get(key, tensor.dtype)) for key, tensor in module.state_dict().items()}


def save_weights(path: Path, weights: Mapping[str, Tensor]) -> None:
    with atomic_output_path(path) as temporary_path:
        temporary_path.write_bytes(save({key: tensor.contiguous() for key, tensor in weights.items()}))


def load_weights(module: nn.Module, path: Path, device: str, to_saved_key: Callable[[str], str] = str) -> None:
    """Load the file `path` into `module`. It is memory-mapped, so only the tensors that `module` uses are read.

    `to_saved_key` maps a key of `module` to its key in the file.
    """
    try:
        saved_weights = load_file(path)
        assign_weights(module, {key: saved_weights[to_saved_key(key)] for key in module.state_dict()}, device)
    except (SafetensorError, RuntimeError, KeyError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else summarize_exception(error)
        raise ScirelError(f"{path}: is damaged, or belongs to another model ({cause}).") from error


def assign_weights(module: nn.Module, weights: Mapping[str, Tensor], device: str) -> None:
    """Give `module` the tensors of `weights` on `device`. Those in 16 bits become float32, unless it has bfloat16."""
    upcast_dtypes = (torch.float16,) if has_bfloat16(torch.device(device)) else (torch.float16, torch.bfloat16)
    state = {key: tensor.float() if tensor.dtype in upcast_dtypes else tensor for key, tensor in weights.items()}
    module.load_state_dict(state, assign=True)
    module.to(device)
