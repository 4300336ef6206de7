"""Embedding tables, and word embeddings that fall back on pretrained vectors."""

import torch
from torch import Tensor, nn
from torch.nn import functional

INITIAL_RANGE = 0.1


class UniformEmbedding(nn.Embedding):
    def reset_parameters(self) -> None:
        nn.init.uniform_(self.weight, -INITIAL_RANGE, INITIAL_RANGE)


class WordEmbedding(nn.Module):
    """Only the words of the training set have parameters. The caller supplies the vectors of any other word."""

    def __init__(self, vocabulary_size: int, dimensions: int) -> None:
        super().__init__()
        self.dimensions = dimensions
        self.table = UniformEmbedding(vocabulary_size, dimensions)

    def initialize_vectors(self, pretrained_vectors: Tensor) -> None:
        """Copy `pretrained_vectors`, of shape [vocabulary, dimensions]. A row of zeros keeps its random values."""
        has_vector = pretrained_vectors.any(dim=1, keepdim=True)
        self.table.weight.data = pretrained_vectors.where(has_vector, self.table.weight.data)

    def forward(self, word_ids: Tensor, unseen_vectors: Tensor) -> Tensor:
        """Return [tokens, dimensions]. An id of -1, -2, ... in `word_ids` selects row 0, 1, ... of `unseen_vectors`."""
        if not len(unseen_vectors):
            return self.table(word_ids)
        trained = self.table(word_ids.clamp(min=0))
        unseen = functional.embedding((-1 - word_ids).clamp(min=0), unseen_vectors)
        return torch.where((word_ids < 0)[:, None], unseen, trained)
