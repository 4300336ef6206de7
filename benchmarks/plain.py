"""The paper's CNN in plain PyTorch: the baseline of the benchmarks, and the reference of the tests."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence


class PlainCnn(nn.Module):
    """It has the options that the `paper` recipe uses, and gives any word outside `vocabulary` the id 0."""

    def __init__(self, cnn, vocabulary):
        """Start from a copy of the weights of `cnn`, a `scirel.modeling.cnn.network.Cnn`."""
        super().__init__()
        self.recipe = cnn.recipe
        self.vocabulary = vocabulary
        left_table, right_table = cnn.position_embedding.weight.chunk(2)
        self.word_embedding = copy_embedding(cnn.word_embedding.table.weight)
        self.left_embedding = copy_embedding(left_table)
        self.right_embedding = copy_embedding(right_table)
        self.convolutions = nn.ModuleList()
        for width, linear in zip(self.recipe.widths, cnn.convolutions, strict=True):
            convolution = nn.Conv1d(linear.in_features // width, linear.out_features, width)
            convolution.weight.data.copy_(linear.weight.unflatten(1, (width, -1)).transpose(1, 2))
            convolution.bias.data.copy_(linear.bias)
            self.convolutions.append(convolution)
        self.output = nn.Linear(cnn.output.in_features, cnn.output.out_features)
        self.output.load_state_dict(cnn.output.state_dict())

    def encode_window(self, window):
        """Return the word and position ids of `window`, of shape [tokens, 3], and its reversal flag."""
        max_distance = self.recipe.max_distance
        position_ids = window.compute_distances().clip(-max_distance, max_distance) + max_distance
        if self.recipe.flag_in_positions and window.is_reversed:
            position_ids = position_ids[:, ::-1]
        word_ids = [self.vocabulary.ids.get(word, 0) for word in window.words]
        return torch.from_numpy(np.column_stack([word_ids, position_ids])), float(window.is_reversed)

    def forward(self, examples):
        """Return the scores of `examples`, which are results of `encode_window`."""
        recipe = self.recipe
        device = self.output.weight.device
        lengths = torch.tensor([len(ids) for ids, _ in examples], device=device)
        ids = pad_sequence([ids for ids, _ in examples], batch_first=True).to(device)
        ids = functional.pad(ids, (0, 0, 0, max(0, max(recipe.widths) - ids.shape[1])))
        positions = torch.arange(ids.shape[1], device=device)
        words = self.word_embedding(ids[..., 0])
        if recipe.input_dropout == "words":
            words = functional.dropout(words, recipe.dropout, self.training)
        inputs = torch.cat([words, self.left_embedding(ids[..., 1]), self.right_embedding(ids[..., 2])], dim=2)
        inputs = (inputs * (positions < lengths[:, None])[..., None]).transpose(1, 2)
        pooled = []
        for width, convolution in zip(recipe.widths, self.convolutions, strict=True):
            activations = convolution(inputs).tanh()
            is_padding = positions[: activations.shape[2]] > (lengths - width).clamp(min=0)[:, None]
            pooled.append(activations.masked_fill(is_padding[:, None], -torch.inf).max(dim=2).values)
        features = functional.dropout(torch.cat(pooled, dim=1), recipe.dropout, self.training)
        reversal_flags = torch.tensor([[flag] for _, flag in examples], device=device)
        return self.output(torch.cat([features, reversal_flags], dim=1))


def copy_embedding(weight):
    return nn.Embedding.from_pretrained(weight.detach().clone(), freeze=False)
