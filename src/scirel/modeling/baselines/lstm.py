"""Table 1's bidirectional LSTM with attention (Zhou et al. 2016)."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import rnn

from scirel.config.recipes import LstmRecipe
from scirel.core.schema import Schema
from scirel.modeling.embedding import UniformEmbedding, WordEmbedding
from scirel.modeling.output import LabelProjection

WORD_FORM_COUNT = 3  # the word, its lemma and its hypernym
BYTE_DIMENSIONS = 16
BYTES_PER_NGRAM = 3
SPELLING_DIMENSIONS = 25


class Lstm(nn.Module):
    def __init__(self, recipe: LstmRecipe, schema: Schema, pretrained_vectors: Tensor) -> None:
        """`pretrained_vectors` has a row for each word of the vocabulary, which all word forms have in common."""
        super().__init__()
        vocabulary_size, word_dimensions = pretrained_vectors.shape
        embeddings = [WordEmbedding(vocabulary_size, word_dimensions) for _ in range(WORD_FORM_COUNT)]
        for embedding in embeddings:
            embedding.initialize_vectors(pretrained_vectors)
        self.word_embeddings = nn.ModuleList(embeddings)
        self.byte_embedding = UniformEmbedding(256, BYTE_DIMENSIONS)
        self.spelling_convolution = nn.Linear(BYTES_PER_NGRAM * BYTE_DIMENSIONS, SPELLING_DIMENSIONS)
        input_size = WORD_FORM_COUNT * word_dimensions + SPELLING_DIMENSIONS
        self.lstm = nn.LSTM(input_size, recipe.hidden_units, bidirectional=True)
        self.attention = nn.Linear(recipe.hidden_units, 1, bias=False)
        self.dropout = nn.Dropout(recipe.dropout)
        self.output = LabelProjection(recipe.hidden_units, recipe, schema)

    def forward(self, word_ids: Tensor, unseen_vectors: Tensor, byte_ids: Tensor, lengths: Tensor) -> Tensor:
        """Return the scores, of shape [examples, labels]. The examples' tokens are concatenated without padding.

        word_ids: [word forms, tokens], with `unseen_vectors` as `WordEmbedding` describes.
        byte_ids: [tokens, bytes], the start of each token in UTF-8, padded with zeros.
        lengths: [examples], on the CPU.
        """
        features = [
            embedding(form_ids, unseen_vectors)
            for embedding, form_ids in zip(self.word_embeddings, word_ids, strict=True)
        ]
        byte_ngrams = self.byte_embedding(byte_ids).unfold(1, BYTES_PER_NGRAM, 1).flatten(2)
        features.append(self.spelling_convolution(byte_ngrams).tanh().amax(dim=1))
        inputs = self.dropout(torch.cat(features, dim=1))

        # Packing the indices of `inputs` takes one gather, where packing its values takes a copy for each example.
        index_sequences: Any = torch.arange(len(inputs), device=inputs.device).split(lengths.tolist())
        packed_indices = rnn.pack_sequence(index_sequences, enforce_sorted=False)
        packed_inputs = rnn.PackedSequence(functional.embedding(packed_indices.data, inputs), *packed_indices[1:])
        packed_states, _ = self.lstm(packed_inputs)
        states, _ = rnn.pad_packed_sequence(packed_states, batch_first=True)
        states = states.unflatten(2, (2, -1)).sum(dim=2)  # [examples, tokens, units], summed over both directions
        is_padding = (torch.arange(states.shape[1]) >= lengths[:, None]).to(states.device)
        weights = self.attention(states.tanh()).masked_fill(is_padding[..., None], -torch.inf).softmax(dim=1)
        return self.output(self.dropout((weights * states).sum(dim=1).tanh()))
