"""The extractor's network, on the tensors that preprocessing builds."""

import numpy as np
import pytest
import torch
from model_support import DOCUMENTS, make_extractor_family

from scirel.core.errors import ScirelError
from scirel.inference.backends.pytorch.extractor import to_crop_tensors
from scirel.inference.candidates import enumerate_pairs
from scirel.inference.crops import Role, build_crop_batches
from scirel.inference.passage_batch import PassageBatch
from scirel.modeling.span_relation import ROLE_COUNT


def test_span_relation_model_forward_matches_the_backend_stages():
    member = make_extractor_family(typed_pairs=True, both_directions=True, precision="float32").build_member("cpu")
    backend = member.backend
    passages = [next(member.pipeline.passage_encoder.iter_passages(document)) for document in DOCUMENTS[::10]]
    batch = PassageBatch(passages, backend.subwords.padding_id)
    terms = [[span for span, _ in passage.terms] for passage in passages]
    pairs = batch.locate_pairs(list(map(enumerate_pairs, terms)), terms)
    crops = build_crop_batches(pairs, member.network.recipe, "cpu")
    span_rows = batch.locate_candidates()

    def run_stages(batch):
        encoding = backend.encode(batch.input_ids, batch.attention_mask)
        coarse, pair_state = backend.score_pairs(encoding, pairs.rows)
        rescored = backend.rescore_pairs(encoding, pair_state, np.arange(len(coarse)), crops)
        return backend.score_spans(encoding, span_rows), coarse, rescored

    (expected,) = backend.map_batches(run_stages, [batch])
    mask = torch.from_numpy(batch.attention_mask)
    states = backend.frozen_layers(torch.from_numpy(batch.input_ids), mask)
    rows = map(torch.from_numpy, (span_rows, pairs.rows))
    outputs = member.network(states, mask, *rows, to_crop_tensors(crops, backend.device))
    for logits, probabilities in zip(outputs, expected, strict=True):
        np.testing.assert_allclose(logits.softmax(dim=1).detach(), probabilities, atol=1e-6)


def test_span_relation_model_has_an_embedding_for_each_role_id():
    assert 2 * len(Role) == ROLE_COUNT


def test_span_relation_model_rejects_too_many_pair_layers():
    with pytest.raises(ScirelError, match="pair_layers: is 2, but only 1 layers train"):
        make_extractor_family(pair_layers=2, frozen_layers=1).build_member("cpu")
