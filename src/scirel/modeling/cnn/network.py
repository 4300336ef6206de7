"""The paper's CNN (section 3.3)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from scirel.config.recipes import CnnRecipe
from scirel.core.schema import Schema
from scirel.modeling.dropout import Dropout
from scirel.modeling.embedding import INITIAL_RANGE, UniformEmbedding, WordEmbedding
from scirel.modeling.output import LabelProjection
from scirel.modeling.precision import has_bfloat16


class Cnn(nn.Module):
    """Attribute names are the weight keys of saved models."""

    def __init__(self, recipe: CnnRecipe, schema: Schema, vocabulary_size: int, word_dimensions: int) -> None:
        super().__init__()
        self.recipe = recipe
        self.word_embedding = WordEmbedding(vocabulary_size, word_dimensions)
        # Two tables in one: the distances to the left term, then those to the right term.
        self.position_embedding = UniformEmbedding(2 * (2 * recipe.max_distance + 1), recipe.position_dimensions)
        self.position_embedding.weight.data *= recipe.initial_range / INITIAL_RANGE
        input_size = word_dimensions + 2 * recipe.position_dimensions
        # A convolution is a linear layer over the inputs of `width` consecutive tokens.
        self.convolutions = nn.ModuleList(nn.Linear(width * input_size, recipe.filters) for width in recipe.widths)
        self.attention = nn.ModuleList()
        if recipe.pooling == "attention":
            self.attention.extend(nn.Linear(recipe.filters, len(schema.labels), bias=False) for _ in recipe.widths)
        self.dropout = Dropout(recipe.dropout)
        term_feature_count = 2 * word_dimensions if recipe.entity_pooling else 0
        self.output = LabelProjection(len(recipe.widths) * recipe.filters + term_feature_count + 1, recipe, schema)

    def forward(
        self,
        word_ids: Tensor,
        unseen_vectors: Tensor,
        position_ids: Tensor,
        term_mask: Tensor,
        reversal_flags: Tensor,
        lengths: Tensor,
    ) -> Tensor:
        """Return the scores, of shape [examples, labels]. The examples' tokens are concatenated without padding.

        word_ids: [tokens], with `unseen_vectors` as `WordEmbedding` describes.
        position_ids: [tokens, 2], the rows of `position_embedding`.
        term_mask: [tokens, 2], whether the token is in each term.
        reversal_flags: [examples, 1], 1.0 if the tail precedes the head.
        lengths: [examples], on the CPU.
        """
        recipe = self.recipe
        words = self.word_embedding(word_ids, unseen_vectors)
        positions = self.position_embedding(position_ids)  # [tokens, 2, dimensions]
        if self.training and recipe.input_dropout == "all":
            positions = self.dropout(positions)
            position_ids = torch.arange(position_ids.numel()).view(-1, 2)  # no two embeddings are equal any more
        input_words = words if recipe.input_dropout == "none" else self.dropout(words)
        inputs = torch.cat([input_words, positions.flatten(1)], dim=1)

        if inputs.is_cpu and recipe.pooling == "max":
            features = self._pool_packed(inputs, lengths, position_ids)
        else:
            features = self._pool_padded(inputs, lengths)
        if recipe.entity_pooling:
            features = torch.cat([features, _pool_terms(words, lengths, term_mask)], dim=1)
        return self.output(torch.cat([self.dropout(features), recipe.flag_scale * reversal_flags], dim=1))

    def _pool_padded(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """Return [examples, widths * filters]. An example that is shorter than a filter is padded with zeros."""
        widths = self.recipe.widths
        token_indices = _build_padded_indices(lengths, max(int(lengths.max()), *widths), inputs.device)
        padded_inputs = functional.embedding(token_indices, _append_zero_row(inputs))
        features = []
        for index, (width, convolution) in enumerate(zip(widths, self.convolutions, strict=True)):
            activations = convolution(padded_inputs.unfold(1, width, 1).transpose(2, 3).flatten(2))
            last_starts = (lengths - width).clamp(min=0)
            is_padding = torch.arange(activations.shape[1])[:, None] > last_starts[:, None, None]
            is_padding = is_padding.to(inputs.device, non_blocking=True)
            if self.attention:  # Wang et al. 2016: each label weights the windows, then the maximum over labels
                activations = activations.tanh()
                weights = self.attention[index](activations).masked_fill(is_padding, -torch.inf).softmax(dim=1)
                features.append((weights.transpose(1, 2) @ activations).amax(dim=1))
            else:  # tanh is monotonic, so it can follow the maximum
                features.append(activations.masked_fill(is_padding, -torch.inf).amax(dim=1).tanh())
        return torch.cat(features, dim=1)

    def _pool_packed(self, inputs: Tensor, lengths: Tensor, position_ids: Tensor) -> Tensor:
        """Return the same as `_pool_padded`, without the products that a CPU can skip."""
        from scirel.modeling.cnn.packed import PackedMaxPooling

        # Only training rounds, so that scores depend on neither the batch nor the hardware.
        uses_bfloat16 = self.training and self.recipe.precision == "auto" and has_bfloat16(inputs.device)
        maxima = PackedMaxPooling.apply(
            inputs,
            lengths.numpy(),
            position_ids.numpy(),
            self.word_embedding.dimensions,
            uses_bfloat16,
            *(convolution.weight for convolution in self.convolutions),
        )
        return (maxima + torch.cat([convolution.get_parameter("bias") for convolution in self.convolutions])).tanh()


def _pool_terms(words: Tensor, lengths: Tensor, term_mask: Tensor) -> Tensor:
    """Return [examples, 2 * dimensions]: the maximum of `words` over each term's tokens."""
    token_indices = _build_padded_indices(lengths, int(lengths.max()), words.device)
    is_outside = ~_append_zero_row(term_mask)[token_indices]  # [examples, tokens, 2]
    padded_words = functional.embedding(token_indices, _append_zero_row(words))
    return torch.where(is_outside[..., None], -torch.inf, padded_words[:, :, None]).amax(dim=1).flatten(1)


def _build_padded_indices(lengths: Tensor, padded_length: int, device: torch.device) -> Tensor:
    """Return [examples, `padded_length`]: each token's index in the batch, and the token count at padding."""
    positions = torch.arange(padded_length)
    offsets = lengths.cumsum(0) - lengths
    indices = torch.where(positions < lengths[:, None], offsets[:, None] + positions, lengths.sum())
    return indices.to(device, non_blocking=True)


def _append_zero_row(matrix: Tensor) -> Tensor:
    return functional.pad(matrix, (0, 0, 0, 1))
