"""The layer-by-layer execution of encoders, against transformers."""

import pytest
import torch
import transformers
from model_support import SPLITTABLE_ARCHITECTURES, build_sample_encoder

from scirel.inference.backends.pytorch.checkpoint import Checkpoint
from scirel.inference.batching import pad_ids
from scirel.modeling.encoder.split import FrozenLayers, TrainableLayers

INPUT_IDS, ATTENTION_MASK = map(torch.from_numpy, pad_ids([range(5, 20), range(9, 12)], 0))


@pytest.fixture(scope="module", params=SPLITTABLE_ARCHITECTURES)
def encoder_directory(request, sample, tmp_path_factory):
    return build_sample_encoder(sample, tmp_path_factory.mktemp("encoder"), request.param)


@pytest.mark.parametrize("frozen_count", [1, 2])
def test_frozen_and_trainable_layers_compute_the_whole_encoder(frozen_count, encoder_directory):
    body = Checkpoint(encoder_directory).load_pretrained_model()
    expected = body(input_ids=INPUT_IDS, attention_mask=ATTENTION_MASK.long()).last_hidden_state
    trainable = TrainableLayers(body, frozen_count)
    frozen = FrozenLayers(body, frozen_count)
    states = frozen.stack.run_layers(trainable.ordered_layers, frozen(INPUT_IDS, ATTENTION_MASK), ATTENTION_MASK)
    torch.testing.assert_close(frozen.stack.apply_final_norm(states)[ATTENTION_MASK], expected[ATTENTION_MASK])


@pytest.mark.parametrize("architecture", ["bert", "roberta"])
def test_build_empty_bert_matches_transformers(architecture, sample, tmp_path):
    reference = Checkpoint(build_sample_encoder(sample, tmp_path, architecture)).load_pretrained_model()
    body = Checkpoint(tmp_path, is_saved=True, is_split=True).build_empty_model()
    assert not isinstance(body, transformers.PreTrainedModel)
    assert not body.load_state_dict(reference.state_dict(), strict=False).missing_keys
    expected = FrozenLayers(reference, 3)(INPUT_IDS, ATTENTION_MASK)
    assert FrozenLayers(body, 3)(INPUT_IDS, ATTENTION_MASK).equal(expected)
