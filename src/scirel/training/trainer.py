"""The training loop of all neural families: epochs, dev evaluation, and selecting or averaging weights."""

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import torch

from scirel.config.recipes import NeuralRecipe
from scirel.core.errors import ScirelError
from scirel.core.progress import Progress
from scirel.training.dev_metrics import DevMetric
from scirel.training.epochs import EpochRunner, Objective, TrainableNetwork

log = logging.getLogger(__name__)

History = list[dict[str, float]]  # each epoch's number, its loss and any dev metric


@dataclass
class Trainer[Predictor]:
    """Fits one member. A `Predictor` is the member as its family wraps it for prediction."""

    generator: np.random.Generator  # the source of all randomness
    device: str
    evaluate: Callable[[Predictor], DevMetric] | None = None  # called after each epoch
    keeps_best_epoch: bool = False  # if False, `evaluate` does not affect the weights
    history: History = field(default_factory=list)

    def seed_torch(self) -> None:
        """Seed torch from `generator`. A family calls this before it builds a network."""
        torch.manual_seed(int(self.generator.integers(2**63)))

    def train(
        self,
        predictor: Predictor,
        network: TrainableNetwork,
        recipe: NeuralRecipe,
        objective: Objective,
        intermediate_objective: Objective | None = None,
    ) -> None:
        """Train `network` on `objective`, after any `intermediate_objective`.

        That has a separate optimizer and schedule, and is neither evaluated nor recorded in `history`.
        """
        progress = Progress(recipe.epochs * len(objective.lengths))
        if intermediate_objective and intermediate_objective.lengths:
            epoch_count = recipe.get_settings()["earlier_epochs"]
            progress.total += epoch_count * len(intermediate_objective.lengths)
            intermediate_recipe = recipe.model_copy(update={"epochs": epoch_count, "averaged_epochs": 0})
            runner = EpochRunner(network, intermediate_objective, intermediate_recipe, self.generator, progress)
            Trainer[Predictor](self.generator, self.device)._run_epochs(predictor, runner)
            del runner  # frees the optimizer's state
        self._run_epochs(predictor, EpochRunner(network, objective, recipe, self.generator, progress))

    def _run_epochs(self, predictor: Predictor, runner: EpochRunner) -> None:
        recipe = runner.recipe
        module = runner.network.module
        final_state: dict[str, torch.Tensor] = {}
        best_score = -math.inf
        averaged_count = 0
        for epoch in range(1, recipe.epochs + 1):
            record = {"epoch": epoch, "loss": runner.run_epoch()}
            state = module.state_dict()
            if not math.isfinite(record["loss"]) or not all(tensor.sum().isfinite() for tensor in state.values()):
                raise ScirelError(f"The loss is no longer a number in epoch {epoch}. Try a lower learning_rate.")
            if self.evaluate:
                metric = self.evaluate(predictor)
                record[metric.name] = metric.value
                # Any later epoch replaces one that scores 0.
                if self.keeps_best_epoch and (metric.value > best_score or best_score == 0):
                    best_score = metric.value
                    final_state = {key: tensor.clone() for key, tensor in state.items()}
            if not self.keeps_best_epoch and epoch > recipe.epochs - recipe.averaged_epochs:
                averaged_count += 1
                final_state = {
                    key: final_state.get(key, tensor).lerp(tensor, 1 / averaged_count) for key, tensor in state.items()
                }
            self.history.append(record)
            log.info(", ".join(f"{name} {value:.4g}" for name, value in record.items()))
        if final_state:
            module.load_state_dict(final_state)
