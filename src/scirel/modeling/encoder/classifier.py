"""A pair classifier that reads a pretrained Transformer encoder at the markers around the two terms."""

from torch import Tensor, nn

from scirel.config.recipes import EncoderRecipe
from scirel.core.schema import Schema
from scirel.modeling.encoder.layers import LayerStack
from scirel.modeling.encoder.split import TrainableLayers
from scirel.modeling.output import LabelProjection
from scirel.modeling.precision import autocast_bfloat16

POOLED_SPAN_COUNTS = {"markers": 2, "spans": 5}  # by `EncoderRecipe.readout`


class EncoderClassifier(nn.Module):
    """Attribute names are the weight keys of saved models."""

    def __init__(
        self,
        recipe: EncoderRecipe,
        schema: Schema,
        body: nn.Module,
        stack: LayerStack | None,
        hidden_size: int,
        allows_bfloat16: bool,
    ) -> None:
        """`body` is either the `TrainableLayers` that `stack` runs, or a whole encoder if `stack` is None."""
        super().__init__()
        self.body = body
        self.stack = stack
        self.allows_bfloat16 = allows_bfloat16
        self.dropout = nn.Dropout(recipe.dropout)
        self.output = LabelProjection(POOLED_SPAN_COUNTS[recipe.readout] * hidden_size, recipe, schema)

    def forward(self, inputs: Tensor, attention_mask: Tensor, pooling_weights: Tensor) -> Tensor:
        """Return the scores, of shape [examples, labels].

        inputs: the output of `FrozenLayers`, or the subword ids if `body` is a whole encoder.
        attention_mask: [examples, subwords], False at padding.
        pooling_weights: [examples, pooled spans, subwords], with rows that sum to 1.
        """
        with autocast_bfloat16(inputs.device, self.allows_bfloat16):
            if self.stack and isinstance(self.body, TrainableLayers):
                states = self.stack.run_layers(self.body.ordered_layers, inputs, attention_mask)
                states = self.stack.apply_final_norm(states)
            else:
                states = self.body(input_ids=inputs, attention_mask=attention_mask.long()).last_hidden_state
        return self.output(self.dropout((pooling_weights @ states.float()).flatten(1)))
