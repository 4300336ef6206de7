"""What the torch backends of the pair classifiers have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from scirel.inference.backends.pytorch.execution import get_module_device, map_in_threads, to_tensor

NetworkInputs = dict[str, Tensor]  # by the parameter names of `forward`


class TorchClassifier[Batch](ABC):
    def __init__(self, networks: Sequence[nn.Module]) -> None:
        """`networks` has one module for each member, and all are on one device."""
        self.networks = networks
        self.device = get_module_device(networks[0])

    @abstractmethod
    def prepare_inputs(self, batch: Batch) -> NetworkInputs:
        """Move `batch` to the device, and do the computation that all members have in common."""

    def compute_scores(self, inputs: NetworkInputs, member_index: int = 0) -> Tensor:
        """Return [examples, labels] from the member at `member_index`."""
        return self.networks[member_index](**inputs)

    def score_pairs(self, batches: Sequence[Batch]) -> np.ndarray:
        def run_member(task: tuple[int, NetworkInputs]) -> Tensor:
            member_index, inputs = task
            return self.compute_scores(inputs, member_index).cpu()

        for network in self.networks:
            network.eval()
        inputs_by_batch = map_in_threads(self.prepare_inputs, batches, self.device)
        scores = torch.cat(map_in_threads(run_member, product(range(len(self.networks)), inputs_by_batch), self.device))
        return scores.unflatten(0, (len(self.networks), -1)).numpy()


class TorchWordClassifier[Batch: NamedTuple](TorchClassifier[Batch]):
    """For a `Batch` whose fields are the arguments of `forward`, with a first axis for the members in `word_ids`."""

    def prepare_inputs(self, batch: Batch) -> NetworkInputs:
        return {
            name: torch.from_numpy(array) if name == "lengths" else to_tensor(array, self.device)
            for name, array in batch._asdict().items()
        }

    def compute_scores(self, inputs: NetworkInputs, member_index: int = 0) -> Tensor:
        return super().compute_scores(inputs | {"word_ids": inputs["word_ids"][member_index]}, member_index)
