"""Running an encoder layer by layer, for the architectures that allow it."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from scirel.core.errors import ScirelError

ROW_COUNT_MULTIPLE = 64  # oneDNN compiles a kernel for each row count, and caches few


class LayerStack:
    """Runs any layers of the encoder `body`, with the masks and position inputs that its architecture needs.

    States have the shape [examples, subwords, hidden size]. An `attention_mask` is False at padding.
    """

    layers_path = "encoder.layer"  # the submodule of `body` that lists the layers

    def __init__(self, body: Any) -> None:
        self.body = body

    def embed_tokens(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        return self.body.embeddings(input_ids=input_ids)

    def run_layers(self, layers: Iterable[nn.Module], states: Tensor, attention_mask: Tensor) -> Tensor:
        mask = self._build_mask(states, attention_mask)
        for layer in layers:
            states = layer(states, mask)
        return states

    def apply_final_norm(self, states: Tensor) -> Tensor:
        return states

    def _build_mask(self, states: Tensor, attention_mask: Tensor, is_sliding: bool = False) -> Any:
        from transformers.masking_utils import create_bidirectional_mask, create_bidirectional_sliding_window_mask

        create_mask = create_bidirectional_sliding_window_mask if is_sliding else create_bidirectional_mask
        return create_mask(self.body.config, states, attention_mask)


class BertStack(LayerStack):
    """Only attention runs on the padded batch. The rest of a layer runs on the subwords, packed into rows."""

    def run_layers(self, layers: Iterable[Any], states: Tensor, attention_mask: Tensor) -> Tensor:
        pack_indices = attention_mask.flatten().nonzero()[:, 0]
        pack_indices = functional.pad(pack_indices, (0, -len(pack_indices) % ROW_COUNT_MULTIPLE))
        unpack_indices = attention_mask.flatten().cumsum(0) - 1
        rows = states.flatten(0, 1).index_select(0, pack_indices)
        for layer in layers:
            context = self._apply_attention(layer.attention.self, rows, unpack_indices, attention_mask)
            rows = layer.attention.output(context.index_select(0, pack_indices), rows)
            rows = layer.output(layer.intermediate(rows), rows)
        return rows.index_select(0, unpack_indices).view(states.shape)

    def _apply_attention(self, attention: Any, rows: Tensor, unpack_indices: Tensor, attention_mask: Tensor) -> Tensor:
        head_shape = (*attention_mask.shape, attention.num_attention_heads, -1)
        projections = [
            layer(rows).index_select(0, unpack_indices) for layer in (attention.query, attention.key, attention.value)
        ]
        # On a CPU, such small products are several times slower in 16 bits.
        dtype = torch.float32 if rows.is_cpu else projections[0].dtype
        query, key, value = (projection.view(head_shape).transpose(1, 2).to(dtype) for projection in projections)
        dropout_rate = attention.dropout.p if attention.training else 0
        with torch.autocast(rows.device.type, enabled=False):
            mask = attention_mask[:, None, None]
            context = functional.scaled_dot_product_attention(query, key, value, mask, dropout_rate)
        return context.transpose(1, 2).reshape(len(unpack_indices), -1)


class DistilBertStack(LayerStack):
    layers_path = "transformer.layer"


class ElectraStack(BertStack):
    def embed_tokens(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        projection = getattr(self.body, "embeddings_project", nn.Identity())
        return projection(super().embed_tokens(input_ids, attention_mask))


class MpnetStack(LayerStack):
    def run_layers(self, layers: Iterable[nn.Module], states: Tensor, attention_mask: Tensor) -> Tensor:
        mask = self._build_mask(states, attention_mask)
        position_bias = self.body.encoder.compute_position_bias(states)
        for layer in layers:
            states = layer(states, mask, position_bias)[0]
        return states


class DebertaStack(LayerStack):
    def embed_tokens(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        return self.body.embeddings(input_ids=input_ids, mask=attention_mask.long())

    def run_layers(self, layers: Iterable[nn.Module], states: Tensor, attention_mask: Tensor) -> Tensor:
        encoder = self.body.encoder
        mask = encoder.get_attention_mask(attention_mask.long())
        positions = {"relative_pos": encoder.get_rel_pos(states), "rel_embeddings": encoder.get_rel_embedding()}
        for layer in layers:
            layer_input = states
            states = layer(layer_input, mask, **positions)[0]
            if getattr(encoder, "conv", None) and layer is next(iter(encoder.layer), None):
                states = encoder.conv(layer_input, states, attention_mask.long())
        return states


class ModernBertStack(LayerStack):
    layers_path = "layers"

    def run_layers(self, layers: Iterable[nn.Module], states: Tensor, attention_mask: Tensor) -> Tensor:
        positions = attention_mask.new_ones(1, attention_mask.shape[1]).cumsum(1) - 1
        inputs_by_type = {
            attention_type: {
                "attention_mask": self._build_mask(states, attention_mask, "sliding" in attention_type),
                "position_embeddings": self.body.rotary_emb(states, positions, attention_type),
            }
            for attention_type in set(self.body.config.layer_types)
        }
        for layer in layers:
            states = layer(states, **inputs_by_type[layer.attention_type])
        return states

    def apply_final_norm(self, states: Tensor) -> Tensor:
        return self.body.final_norm(states)


STACK_CLASSES: dict[str, type[LayerStack]] = {
    **dict.fromkeys(("bert", "roberta", "xlm-roberta", "camembert"), BertStack),
    "distilbert": DistilBertStack,
    "electra": ElectraStack,
    "mpnet": MpnetStack,
    **dict.fromkeys(("deberta", "deberta-v2"), DebertaStack),
    "modernbert": ModernBertStack,
}


def get_stack_class(config: Any) -> type[LayerStack]:
    """Return the class for the architecture of `config`, a transformers config."""
    if config.model_type not in STACK_CLASSES or getattr(config, "is_decoder", False):
        raise ScirelError(
            f"frozen_layers: a `{config.model_type}` encoder cannot be split into layers. "
            f"These can: {', '.join(STACK_CLASSES)}."
        )
    return STACK_CLASSES[config.model_type]
