"""The family of the extractor, which predicts terms and the relations between them."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from torch import Tensor

from scirel.config.recipes import ExtractorRecipe
from scirel.core.document import Document
from scirel.inference.backends.pytorch.extractor import TorchExtractorBackend, build_span_relation_model, save_extractor
from scirel.inference.backends.pytorch.pretrained import PretrainedEncoder
from scirel.inference.pipelines.extraction import ExtractionPipeline
from scirel.training.epochs import Objective, TrainableNetwork
from scirel.training.families.base import Family
from scirel.training.families.extractor_examples import iter_training_examples
from scirel.training.families.extractor_loss import compute_extractor_loss
from scirel.training.trainer import Trainer


class ExtractorMember:
    """A network in training. It predicts through the same pipeline as a saved model."""

    def __init__(self, backend: TorchExtractorBackend, pipeline: ExtractionPipeline) -> None:
        (self.network,) = backend.networks
        self.backend = backend
        self.pipeline = pipeline

    def build_objective(self, documents: Sequence[Document], has_soft_labels: bool = False) -> Objective:
        """Return the loss on the passages of `documents`. `iter_training_examples` explains `has_soft_labels`."""
        examples = [
            example
            for document in documents
            for example in iter_training_examples(document, self.pipeline, has_soft_labels)
        ]

        def compute_loss(indices: np.ndarray) -> Tensor:
            return compute_extractor_loss(self.backend, [examples[index] for index in indices])

        return Objective([len(example.passage.input_ids) for example in examples], compute_loss)

    def save(self, member_directory: Path) -> None:
        save_extractor(self.network, self.backend.encoder, member_directory)


class ExtractorFamily(Family[ExtractorRecipe]):
    @cached_property
    def encoder(self) -> PretrainedEncoder:
        return PretrainedEncoder(self.recipe, self.assets)

    def build_member(self, device: str) -> ExtractorMember:
        """Return an untrained member on `device`."""
        self.encoder.checkpoint.config.attention_probs_dropout_prob = 0.0  # a CPU's fused attention has no dropout
        trainable_layers, frozen_layers = self.encoder.load_for_training(device)
        network = build_span_relation_model(self.recipe, self.schema, trainable_layers, frozen_layers)
        backend = TorchExtractorBackend([network.to(device)], frozen_layers, self.encoder)
        return ExtractorMember(backend, ExtractionPipeline(self.recipe, self.schema, backend))

    def fit(
        self,
        documents: Sequence[Document],
        intermediate_documents: Sequence[Document],
        trainer: Trainer[ExtractorMember],
    ) -> ExtractorMember:
        """Fit a member to `documents`, after `intermediate_documents`, whose scores are soft labels."""
        trainer.seed_torch()
        member = self.build_member(trainer.device)
        trainable = TrainableNetwork(
            member.network,
            buckets_by_length=True,
            learning_rate_factors=dict.fromkeys(member.network.list_heads(), self.recipe.head_rate_factor),
            bfloat16_layers=self.encoder.list_bfloat16_layers(member.network),
        )
        intermediate_objective = member.build_objective(intermediate_documents, has_soft_labels=True)
        trainer.train(member, trainable, self.recipe, member.build_objective(documents), intermediate_objective)
        return member

    def build_ensemble(self, members: Sequence[ExtractorMember]) -> ExtractionPipeline:
        """Return the pipeline of `members` without saving them, so their weights are not rounded."""
        networks = [member.network for member in members]
        backend = TorchExtractorBackend(networks, members[0].backend.frozen_layers, self.encoder)
        return ExtractionPipeline(self.recipe, self.schema, backend)

    def export_asset(self, asset_name: str, output_path: Path) -> None:
        self.encoder.export(output_path)
