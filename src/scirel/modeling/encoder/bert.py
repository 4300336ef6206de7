"""The modules of BERT and RoBERTa under transformers' names, to be loaded with saved weights and run by `BertStack`.

Importing transformers takes longer than all the rest of a short extraction.
"""

from typing import Any, Literal

import torch
from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError
from torch import Tensor, nn


class BertConfig(BaseModel):
    """The keys of `config.json` that these modules read, with the values that they support."""

    model_config = ConfigDict(protected_namespaces=())

    model_type: Literal["bert", "roberta"]
    hidden_act: Literal["gelu"]
    is_decoder: Literal[False] = False
    vocab_size: PositiveInt
    type_vocab_size: PositiveInt
    max_position_embeddings: PositiveInt
    hidden_size: PositiveInt
    intermediate_size: PositiveInt
    num_attention_heads: PositiveInt
    num_hidden_layers: PositiveInt
    layer_norm_eps: float
    pad_token_id: int


def parse_bert_config(settings: dict[str, Any]) -> BertConfig | None:
    """Return None if `settings` describe an encoder that these modules do not implement."""
    try:
        return BertConfig.model_validate(settings)
    except ValidationError:
        return None


class UninitializedLinear(nn.Linear):
    def reset_parameters(self) -> None:
        pass


class ModuleNamespace(nn.Module):
    """A module without a `forward`, whose attributes are `attributes`."""

    def __init__(self, **attributes: Any) -> None:
        super().__init__()
        for name, value in attributes.items():
            setattr(self, name, value)


class BertEmbeddings(nn.Module):
    def __init__(self, config: BertConfig) -> None:
        super().__init__()
        self.config = config
        self.word_embeddings = _build_empty_embedding(config.vocab_size, config.hidden_size)
        self.position_embeddings = _build_empty_embedding(config.max_position_embeddings, config.hidden_size)
        self.token_type_embeddings = _build_empty_embedding(config.type_vocab_size, config.hidden_size)
        self.LayerNorm = nn.LayerNorm(config.hidden_size, config.layer_norm_eps)

    def forward(self, input_ids: Tensor) -> Tensor:
        positions = torch.arange(input_ids.shape[1], device=input_ids.device)
        if self.config.model_type == "roberta":  # its positions start after the padding id
            attention_mask = input_ids != self.config.pad_token_id
            positions = attention_mask.cumsum(1) * attention_mask + self.config.pad_token_id
        words = self.word_embeddings(input_ids) + self.token_type_embeddings.weight[0]
        return self.LayerNorm(words + self.position_embeddings(positions))


class BertIntermediate(nn.Module):
    def __init__(self, config: BertConfig) -> None:
        super().__init__()
        self.dense = UninitializedLinear(config.hidden_size, config.intermediate_size)

    def forward(self, states: Tensor) -> Tensor:
        return nn.functional.gelu(self.dense(states))


class BertOutput(nn.Module):
    def __init__(self, config: BertConfig, input_size: int) -> None:
        super().__init__()
        self.dense = UninitializedLinear(input_size, config.hidden_size)
        self.LayerNorm = nn.LayerNorm(config.hidden_size, config.layer_norm_eps)

    def forward(self, states: Tensor, residual: Tensor) -> Tensor:
        return self.LayerNorm(self.dense(states) + residual)


def build_empty_bert(config: BertConfig) -> nn.Module:
    """Return an encoder for `config` with uninitialized weights, in evaluation mode."""
    layers = nn.ModuleList(_build_empty_layer(config) for _ in range(config.num_hidden_layers))
    return ModuleNamespace(
        config=config, embeddings=BertEmbeddings(config), encoder=ModuleNamespace(layer=layers)
    ).eval()


def _build_empty_layer(config: BertConfig) -> nn.Module:
    size = config.hidden_size
    projections = {name: UninitializedLinear(size, size) for name in ("query", "key", "value")}
    attention = ModuleNamespace(output=BertOutput(config, size))
    attention.add_module("self", ModuleNamespace(**projections, num_attention_heads=config.num_attention_heads))
    output = BertOutput(config, config.intermediate_size)
    return ModuleNamespace(attention=attention, intermediate=BertIntermediate(config), output=output)


def _build_empty_embedding(row_count: int, dimensions: int) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.empty(row_count, dimensions))
