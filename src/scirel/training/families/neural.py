"""What the neural pair classifiers have in common: the weighted loss, and the call to the trainer."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from torch import Tensor

from scirel.config.recipes import NeuralPairRecipe
from scirel.core.pair import Pair
from scirel.inference.backends.pytorch.classifier import TorchClassifier
from scirel.inference.backends.pytorch.execution import to_tensor
from scirel.inference.batching import EncodedExamples
from scirel.inference.pipelines.classification import ClassificationPipeline, PairPreprocessor
from scirel.modeling.losses import compute_classification_loss
from scirel.training.dev_metrics import encode_labels
from scirel.training.epochs import Objective, TrainableNetwork
from scirel.training.families.base import ClassifierFamily, ClassifierMember
from scirel.training.trainer import Trainer


class NeuralMember[Batch](ClassifierMember):
    """A network in training. It predicts through the same pipeline as a saved model."""

    def __init__(
        self, preprocessor: PairPreprocessor[Batch], backend: TorchClassifier[Batch], trainable: TrainableNetwork
    ) -> None:
        self.preprocessor = preprocessor
        self.backend = backend
        self.trainable = trainable

    def score_pairs(self, pairs: Sequence[Pair]) -> np.ndarray:
        return ClassificationPipeline(self.preprocessor, self.backend).score_pairs(pairs)


class NeuralFamily[FamilyRecipe: NeuralPairRecipe, Batch](ClassifierFamily[FamilyRecipe]):
    # The value of `class_weights: auto` if a label means no relation. docs/results.md has the cross-validation.
    no_relation_class_weights: ClassVar[float] = 0.0

    @abstractmethod
    def build_member(self, pairs: Sequence[Pair], device: str) -> tuple[NeuralMember[Batch], EncodedExamples[Batch]]:
        """Return an untrained member on `device` for the training set `pairs`, and their encoding."""

    def fit(
        self, pairs: Sequence[Pair], intermediate_pairs: Sequence[Pair], trainer: Trainer[ClassifierMember]
    ) -> NeuralMember[Batch]:
        trainer.seed_torch()
        member, examples = self.build_member(pairs, trainer.device)
        objective = self.build_objective(member, pairs, examples)
        intermediate_objective = None
        if intermediate_pairs:
            intermediate_examples = member.preprocessor.encode_pairs(intermediate_pairs)
            intermediate_objective = self.build_objective(member, intermediate_pairs, intermediate_examples)
        trainer.train(member, member.trainable, self.recipe, objective, intermediate_objective)
        return member

    def build_objective(
        self, member: NeuralMember[Batch], pairs: Sequence[Pair], examples: EncodedExamples[Batch]
    ) -> Objective:
        """Return the loss of `member` on `pairs`, of which `examples` is the encoding."""
        backend = member.backend
        targets = encode_labels(pairs, self.schema)
        weights = self.compute_example_weights(targets)
        no_relation_index = self.schema.label_indices.get(self.schema.no_relation)

        def compute_loss(indices: np.ndarray) -> Tensor:
            scores = backend.compute_scores(backend.prepare_inputs(examples.build_batch(indices)))
            batch_targets = to_tensor(targets[indices], backend.device)
            losses = compute_classification_loss(scores, batch_targets, self.recipe, no_relation_index)
            return (losses * to_tensor(weights[indices], backend.device)).sum()

        return Objective(examples.lengths, compute_loss)

    def compute_example_weights(self, targets: np.ndarray) -> np.ndarray:
        """Return weights with mean 1 for `targets`: equal if `class_weights` is 0, with equal label totals if 1."""
        exponent = self.recipe.class_weights
        if exponent == "auto":
            exponent = self.no_relation_class_weights if self.schema.no_relation else 1.0
        weights = np.bincount(targets)[targets] ** -float(exponent)
        return (weights / weights.mean()).astype(np.float32)
