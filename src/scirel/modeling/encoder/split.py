"""An encoder in two parts: frozen layers that all members have in common, and layers that each member trains."""

from typing import Any

import torch
from torch import Tensor, nn

from scirel.core.errors import ScirelError
from scirel.modeling.dropout import Dropout
from scirel.modeling.encoder.layers import get_stack_class


class TrainableLayers(nn.Module):
    """The layers of `body` above the first `frozen_count`, under the weight keys that they have in `body`."""

    def __init__(self, body: Any, frozen_count: int) -> None:
        super().__init__()
        layers_path = get_stack_class(body.config).layers_path
        layers_by_name = dict(list(body.get_submodule(layers_path).named_children())[frozen_count:])
        self.ordered_layers: list[nn.Module] = list(layers_by_name.values())  # a plain list registers no second key
        root_name, *nested_names = layers_path.split(".")
        container = nn.ModuleDict(layers_by_name)
        for name in reversed(nested_names):
            container = nn.ModuleDict({name: container})
        self.add_module(root_name, container)
        for name, module in list(self.named_modules()):
            if isinstance(module, nn.Dropout):
                self.set_submodule(name, Dropout(module.p).train(module.training))


class FrozenLayers(nn.Module):
    """The first `frozen_count` layers of `body`, and every weight that belongs to no layer, without dropout.

    It is a submodule of no member, so members neither train nor save it. They run their layers with its `stack`.
    """

    def __init__(self, body: Any, frozen_count: int) -> None:
        """The other layers are removed from `body`, so construct `TrainableLayers` first."""
        super().__init__()
        self.stack = get_stack_class(body.config)(body)
        self.body = body
        if frozen_count > len(self.layers):
            raise ScirelError(
                f"frozen_layers: is {frozen_count}, but the encoder keeps only {len(self.layers)} layers."
            )
        del self.layers[frozen_count:]
        body.pooler = None
        self.requires_grad_(False).eval()

    @property
    def layers(self) -> nn.ModuleList:
        return self.body.get_submodule(self.stack.layers_path)

    @torch.no_grad()
    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        """Return [examples, subwords, hidden size] for `input_ids`, of shape [examples, subwords]."""
        return self.stack.run_layers(self.layers, self.stack.embed_tokens(input_ids, attention_mask), attention_mask)
