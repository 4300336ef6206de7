"""The last layer of a pair classifier."""

import torch
from torch import Tensor, nn

from scirel.config.recipes import NeuralPairRecipe
from scirel.core.schema import Schema


class LabelProjection(nn.Linear):
    """Maps features to one score for each of `schema.labels`.

    Under the ranking loss, the score of `schema.no_relation` is fixed at 0. That label has no pattern to learn: it
    wins when every relation scores below 0.
    """

    label_mask: Tensor | None

    def __init__(self, feature_count: int, recipe: NeuralPairRecipe, schema: Schema) -> None:
        super().__init__(feature_count, len(schema.labels))
        label_mask = None
        if schema.no_relation and recipe.loss == "ranking":
            label_mask = torch.tensor([label != schema.no_relation for label in schema.labels])
        self.register_buffer("label_mask", label_mask, persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        scores = super().forward(features)
        return scores if self.label_mask is None else scores * self.label_mask
