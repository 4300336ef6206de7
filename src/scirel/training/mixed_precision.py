"""bfloat16 copies of weights for the forward and backward pass, beside the float32 weights that are optimized."""

from collections.abc import Sequence
from typing import Self

import torch
from torch import nn


class Bfloat16Weights:
    """A context in which `layers` have bfloat16 weights.

    Autocast gives the same values, but allocates them at every step, which on a CPU takes a quarter of the time.
    """

    def __init__(self, layers: Sequence[nn.Linear]) -> None:
        self.layers = layers
        self.master_weights = [layer.weight for layer in layers]
        self.gradient_buffers = [torch.zeros_like(weight) for weight in self.master_weights]

    def __enter__(self) -> Self:
        for layer in self.layers:
            layer.weight = nn.Parameter(layer.weight.detach().bfloat16())
        return self

    def __exit__(self, *_: object) -> None:
        for layer, master_weight in zip(self.layers, self.master_weights, strict=True):
            layer.weight = master_weight
            master_weight.grad = None

    @torch.no_grad()
    def step_optimizer(self, optimizer: torch.optim.Optimizer) -> None:
        """Move the gradients to the float32 weights, run `optimizer`, and copy the new weights back."""
        for layer, master_weight, buffer in zip(self.layers, self.master_weights, self.gradient_buffers, strict=True):
            master_weight.grad = None if layer.weight.grad is None else buffer.copy_(layer.weight.grad)
            layer.weight.grad = None
        optimizer.step()
        for layer, master_weight in zip(self.layers, self.master_weights, strict=True):
            layer.weight.copy_(master_weight)
