"""The extractor's network: one encoder pass for all spans, then a few more layers for each pair that may be related.

A batch is flattened to [passages * padded length, hidden size], and spans and pairs are given as rows of that.
"""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from scirel.config.recipes import ExtractorRecipe
from scirel.core.errors import ScirelError
from scirel.modeling.dropout import Dropout
from scirel.modeling.encoder.layers import LayerStack
from scirel.modeling.encoder.split import TrainableLayers

SPAN_SIZE = 256
PAIR_SIZE = 2 * SPAN_SIZE
WIDTH_EMBEDDING_COUNT = 24  # spans and gaps of more subwords take the last embedding
ROLE_COUNT = 12  # the values of `PairCrops.role_ids`
INITIAL_NO_TERM_BIAS = 6  # few spans are terms
# The rows of `PairCrops.pooling_weights` that select the two terms, and all rows with the terms exchanged.
TERM_POOLING_ROWS = [0, 2]
REVERSED_POOLING_ROWS = [2, 3, 0, 1, 4]


class Encoding(NamedTuple):
    lower_states: Tensor  # [rows, hidden size], the input of the pair layers
    upper_states: Tensor  # [rows, hidden size]
    boundaries: Tensor  # [rows, 4, SPAN_SIZE]
    padded_length: int


class CoarsePairOutput(NamedTuple):
    logits: Tensor  # [pairs, labels]
    features: Tensor  # [pairs, PAIR_SIZE]
    term_features: Tensor  # [pairs, 2, SPAN_SIZE]

    def select_pairs(self, indices: Tensor) -> CoarsePairOutput:
        return CoarsePairOutput(self.logits[indices], self.features[indices], self.term_features[indices])


class PairCrops(NamedTuple):
    """A batch of the subwords around pairs. `scirel.inference.crops.CropBatch` describes the fields."""

    pair_indices: Tensor
    rows: Tensor
    role_ids: Tensor
    attention_mask: Tensor
    pooling_weights: Tensor


class SpanRelationModel(nn.Module):
    def __init__(
        self,
        recipe: ExtractorRecipe,
        trainable_layers: TrainableLayers,
        stack: LayerStack,
        type_count: int,
        reversed_label_indices: list[int],
    ) -> None:
        """`reversed_label_indices` gives, for each label, the label with the same meaning if the terms are exchanged.

        Type 0 of `type_count` and label 0 mean none.
        """
        super().__init__()
        layers = trainable_layers.ordered_layers
        if recipe.pair_layers > len(layers):
            raise ScirelError(f"pair_layers: is {recipe.pair_layers}, but only {len(layers)} layers train.")
        hidden_size = stack.body.config.hidden_size
        label_count = len(reversed_label_indices)
        self.recipe = recipe
        self.stack = stack
        self.reversed_label_indices = reversed_label_indices
        self.trainable_layers = trainable_layers
        self.pair_layers = nn.ModuleList(deepcopy(layers[-recipe.pair_layers :]))
        self.dropout = Dropout(recipe.dropout)
        self.boundary_projection = nn.Linear(hidden_size, 5 * SPAN_SIZE)
        self.width_embedding = nn.Embedding(WIDTH_EMBEDDING_COUNT, SPAN_SIZE)
        self.type_classifier = nn.Linear(SPAN_SIZE, type_count)
        self.role_embedding = nn.Embedding(ROLE_COUNT * (1 + recipe.both_directions), hidden_size)
        self.gap_embedding = nn.Embedding(WIDTH_EMBEDDING_COUNT, PAIR_SIZE)
        self.coarse_projection = nn.Linear(2 * SPAN_SIZE + 3 * hidden_size, PAIR_SIZE)
        self.coarse_classifier = nn.Linear(PAIR_SIZE, label_count)
        self.pair_projection = nn.Linear(5 * hidden_size, PAIR_SIZE)
        self.relation_classifier = nn.Linear(PAIR_SIZE, label_count)
        self.type_projection = nn.Linear(type_count - 1, hidden_size, bias=False) if recipe.typed_pairs else None
        for embedding in (self.width_embedding, self.role_embedding, self.gap_embedding):
            nn.init.normal_(embedding.weight, std=0.1)
        self.type_classifier.bias.data[0] = INITIAL_NO_TERM_BIAS

    def list_heads(self) -> list[nn.Module]:
        """Return the submodules that do not start from pretrained weights."""
        return [module for module in self.children() if module not in (self.trainable_layers, self.pair_layers)]

    def forward(
        self, states: Tensor, attention_mask: Tensor, span_rows: Tensor, pair_rows: Tensor, crops: Sequence[PairCrops]
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Return the type logits of `span_rows`, and the coarse and the final label logits of `pair_rows`.

        Training and extraction call the stages one by one, since the output of each selects the input of the next.
        """
        encoding = self.encode(states, attention_mask)
        coarse = self.score_pairs(encoding, pair_rows)
        return self.score_spans(encoding, span_rows), coarse.logits, self.rescore_pairs(encoding, coarse, crops)

    def encode(self, states: Tensor, attention_mask: Tensor) -> Encoding:
        """Run the trainable layers on `states`, the output of `FrozenLayers`."""
        layers = self.trainable_layers.ordered_layers
        lower_count = len(layers) - len(self.pair_layers)
        lower_states = self.stack.run_layers(layers[:lower_count], self.dropout(states), attention_mask)
        upper_states = self.stack.run_layers(layers[lower_count:], lower_states, attention_mask)
        upper_states = self.stack.apply_final_norm(upper_states)
        lower_rows = lower_states.flatten(0, 1)
        upper_rows = self.dropout(upper_states).flatten(0, 1)
        padded_length = states.shape[1]
        return Encoding(lower_rows, upper_rows, self._project_boundaries(upper_rows, padded_length), padded_length)

    def score_spans(self, encoding: Encoding, span_rows: Tensor) -> Tensor:
        """Return [spans, types] for `span_rows`, which has the first and the last row of each span."""
        return self.type_classifier(self._embed_spans(encoding.boundaries, span_rows)).float()

    def score_pairs(self, encoding: Encoding, pair_rows: Tensor) -> CoarsePairOutput:
        """Score pairs from `encoding` alone. `pair_rows` has the first and last row of both terms, in text order."""
        term_features = self._embed_spans(encoding.boundaries, pair_rows.reshape(-1, 2)).view(-1, 2 * SPAN_SIZE)
        _, left_last, right_first, right_last = pair_rows.unbind(1)
        prefix_sums = _compute_prefix_sums(encoding.upper_states.float(), encoding.padded_length)
        gap_sums = functional.embedding(right_first - 1, prefix_sums) - functional.embedding(left_last, prefix_sums)
        gap_means = gap_sums / (right_first - 1 - left_last).clamp(min=1)[:, None]
        inputs = [
            term_features,
            gap_means * (right_first > left_last)[:, None],
            functional.embedding(left_last, encoding.upper_states),
            functional.embedding(right_last, encoding.upper_states),
        ]
        features = self.coarse_projection(self.dropout(torch.cat(inputs, dim=1)))
        features = features + self.gap_embedding((right_first - left_last).clamp(0, WIDTH_EMBEDDING_COUNT - 1))
        logits = self.coarse_classifier(self.dropout(functional.gelu(features))).float()
        return CoarsePairOutput(logits, features, term_features.view(-1, 2, SPAN_SIZE))

    def rescore_pairs(self, encoding: Encoding, coarse: CoarsePairOutput, crops: Sequence[PairCrops]) -> Tensor:
        """Return [pairs, labels] from the pair layers. Together, the batches in `crops` cover each pair of `coarse`."""
        pair_order = torch.cat([batch.pair_indices for batch in crops]).argsort()

        def compute_logits(is_reversed: bool) -> Tensor:
            pooled = torch.cat([self._encode_crops(encoding, coarse, batch, is_reversed) for batch in crops])
            features = self.pair_projection(self.dropout(functional.embedding(pair_order, pooled)))
            if not is_reversed:
                features = features + coarse.features
            return self.relation_classifier(self.dropout(functional.gelu(features))).float()

        logits = compute_logits(is_reversed=False)
        if self.recipe.both_directions:
            logits = logits + compute_logits(is_reversed=True)[:, self.reversed_label_indices]
        return logits

    def _project_boundaries(self, states: Tensor, padded_length: int) -> Tensor:
        """Return each row's features as a span's start and as its end, and the prefix sums without and with it."""
        first, before, last, after, inside = self.boundary_projection(states).float().chunk(5, dim=1)
        prefix_sums = _compute_prefix_sums(inside, padded_length)
        starts = first + before.roll(1, 0)
        ends = last + after.roll(-1, 0)
        return torch.stack([starts, ends, prefix_sums - inside, prefix_sums], dim=1)

    def _embed_spans(self, boundaries: Tensor, span_rows: Tensor) -> Tensor:
        """Return [spans, SPAN_SIZE]: the sum of the features of each span's start, end, mean and width.

        One weighted lookup adds them, since there are many spans and each pass over them is slow.
        """
        table = torch.cat([boundaries.flatten(0, 1), self.width_embedding.weight])
        extents = span_rows[:, 1:] - span_rows[:, :1]
        boundary_indices = 4 * span_rows.repeat(1, 2) + torch.arange(4, device=span_rows.device)
        width_indices = 4 * boundaries.shape[0] + extents.clamp(max=WIDTH_EMBEDDING_COUNT - 1)
        ones = torch.ones_like(extents, dtype=torch.float32)
        mean_weights = ones / (extents + 1)
        weights = torch.cat([ones, ones, -mean_weights, mean_weights, ones], dim=1)
        indices = torch.cat([boundary_indices, width_indices], dim=1)
        return functional.embedding_bag(indices, table, mode="sum", per_sample_weights=weights).relu_()

    def _encode_crops(
        self, encoding: Encoding, coarse: CoarsePairOutput, crops: PairCrops, is_reversed: bool
    ) -> Tensor:
        """Return [pairs, 5 * hidden size]: the output of the pair layers, pooled with `crops.pooling_weights`."""
        role_ids = crops.role_ids + ROLE_COUNT if is_reversed else crops.role_ids
        states = functional.embedding(crops.rows, encoding.lower_states)
        states = states + self.role_embedding(role_ids).to(states.dtype)
        if self.type_projection is not None:  # of the predicted types, so that user-supplied terms need no type
            type_logits = self.type_classifier(coarse.term_features[crops.pair_indices]).float()
            type_features = self.type_projection(type_logits[..., 1:].softmax(dim=2).detach())
            term_mask = crops.pooling_weights[:, TERM_POOLING_ROWS] > 0
            states = states + term_mask.mT.to(type_features.dtype) @ type_features
        states = self.stack.apply_final_norm(self.stack.run_layers(self.pair_layers, states, crops.attention_mask))
        pooling_weights = crops.pooling_weights[:, REVERSED_POOLING_ROWS] if is_reversed else crops.pooling_weights
        return (pooling_weights.to(states.dtype) @ states).flatten(1).float()


def _compute_prefix_sums(rows: Tensor, padded_length: int) -> Tensor:
    """Return the cumulative sums of `rows` within each passage of `padded_length` rows."""
    return rows.unflatten(0, (-1, padded_length)).cumsum(1).flatten(0, 1)
