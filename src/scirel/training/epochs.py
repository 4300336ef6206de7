"""The optimizer, its learning rate schedule, and the batches of an epoch."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from scirel.config.recipes import NeuralRecipe
from scirel.core.progress import Progress
from scirel.training.mixed_precision import Bfloat16Weights

WARMUP_FRACTION = 0.1
BATCHES_PER_BUCKET = 20  # the examples of a bucket are sorted by length


@dataclass(frozen=True)
class TrainableNetwork:
    module: nn.Module
    buckets_by_length: bool = False  # for a network in which padding costs time
    learning_rate_factors: Mapping[nn.Module, float] = field(default_factory=dict)  # 1 for any other submodule
    bfloat16_layers: Sequence[nn.Linear] = ()  # those whose products are all in bfloat16


class Objective(NamedTuple):
    """A set of encoded examples, and the network's loss on them."""

    lengths: Sequence[int]  # of each example, in tokens
    compute_loss: Callable[[np.ndarray], Tensor]  # summed over the examples at the indices that it receives


class EpochRunner:
    def __init__(
        self,
        network: TrainableNetwork,
        objective: Objective,
        recipe: NeuralRecipe,
        generator: np.random.Generator,
        progress: Progress,
    ) -> None:
        """The schedule spans `recipe.epochs`. `generator` shuffles the examples."""
        self.network = network
        self.objective = objective
        self.recipe = recipe
        self.generator = generator
        self.progress = progress
        self.step_count = 0
        self.total_steps = recipe.epochs * math.ceil(len(objective.lengths) / recipe.batch_size)
        self.optimizer = _build_optimizer(network, recipe)

    def run_epoch(self) -> float:
        """Train on every example once, and return the mean loss."""
        self.network.module.train()
        losses = []
        weights = Bfloat16Weights(self.network.bfloat16_layers)
        with _enable_fast_arithmetic(allows_tf32=self.recipe.precision == "auto"), weights:
            for indices in self._build_batches():
                loss = self.objective.compute_loss(indices)
                losses.append(loss.detach())
                self.optimizer.zero_grad()
                if self.recipe.loss_reduction == "mean":
                    loss = loss / len(indices)
                loss.backward()
                self._advance_schedule()
                weights.step_optimizer(self.optimizer)
                self.progress.advance(len(indices))
        return torch.stack(losses).sum().item() / len(self.objective.lengths)

    def _advance_schedule(self) -> None:
        self.step_count += 1
        if self.recipe.schedule == "linear":
            fraction = self.step_count / (self.total_steps + 1)
            factor = min(fraction / WARMUP_FRACTION, (1 - fraction) / (1 - WARMUP_FRACTION))
            for group in self.optimizer.param_groups:
                group["lr"] = group["peak_lr"] * factor

    def _build_batches(self) -> list[np.ndarray]:
        batch_size = self.recipe.batch_size
        order = self.generator.permutation(len(self.objective.lengths))
        starts = np.arange(0, len(order), batch_size)
        if self.network.buckets_by_length:
            buckets = np.arange(len(order)) // (batch_size * BATCHES_PER_BUCKET)
            order = order[np.lexsort((np.array(self.objective.lengths)[order], buckets))]
            starts = self.generator.permutation(starts)
        return [order[start : start + batch_size] for start in starts]


def _build_optimizer(network: TrainableNetwork, recipe: NeuralRecipe) -> torch.optim.Optimizer:
    """`recipe.l2` applies to weight matrices, and not to embeddings or biases."""
    decayed_parameters = {
        parameter
        for module in network.module.modules()
        if not isinstance(module, nn.Embedding)
        for parameter in module.parameters(recurse=False)
        if parameter.dim() > 1
    }
    factors = {
        parameter: factor
        for module, factor in network.learning_rate_factors.items()
        for parameter in module.parameters()
    }
    parameters_by_settings = defaultdict(list)
    for parameter in network.module.parameters():
        weight_decay = recipe.l2 if parameter in decayed_parameters else 0.0
        learning_rate = recipe.learning_rate * factors.get(parameter, 1)
        parameters_by_settings[weight_decay, learning_rate].append(parameter)
    groups = [
        {"params": parameters, "weight_decay": weight_decay, "lr": learning_rate, "peak_lr": learning_rate}
        for (weight_decay, learning_rate), parameters in parameters_by_settings.items()
    ]
    is_adamw = recipe.optimizer == "adamw"
    return torch.optim.Adam(groups, lr=recipe.learning_rate, fused=True, decoupled_weight_decay=is_adamw)


@contextmanager
def _enable_fast_arithmetic(allows_tf32: bool) -> Iterator[None]:
    """These settings are for training steps only, so that they affect no score."""
    torch.set_flush_denormal(True)  # Adam's moments decay into denormals, which are slow on a CPU
    torch.backends.cuda.matmul.allow_tf32 = allows_tf32
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.backends.cuda.matmul.allow_tf32 = False
