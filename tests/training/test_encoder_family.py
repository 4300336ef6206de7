"""Training, saving and exporting members of the encoder family."""

import shutil

import numpy as np
import pytest
import torch
import transformers
from model_support import (
    DEVICE,
    ENCODER_SETTINGS,
    SPLITTABLE_ARCHITECTURES,
    build_sample_encoder,
    fit_on_pairs,
    make_classifier_family,
    save_member,
)
from safetensors.torch import load_file

import scirel
from scirel.core.errors import ScirelError
from scirel.formats.rows import pair_to_opennre_row
from scirel.inference.backends.pytorch.pretrained import PretrainedEncoder
from scirel.inference.ensembling import combine_member_scores
from scirel.inference.pipelines.classification import load_classification_pipeline
from scirel.training.export import TrainedPart, export_model

MIX_SETTINGS = {
    "shallow": {"frozen_layers": 1, "dropped_layers": 1},
    "deep": {"frozen_layers": 2},
    "whole": {"dropped_layers": 1},
}


@pytest.fixture(scope="module", params=SPLITTABLE_ARCHITECTURES)
def encoder_directory(request, sample, tmp_path_factory):
    return build_sample_encoder(sample, tmp_path_factory.mktemp("encoder"), request.param)


@pytest.fixture(scope="module")
def bert_directory(sample, tmp_path_factory):
    return build_sample_encoder(sample, tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="module")
def split_family(sample, encoder_directory):
    return make_family(sample, encoder_directory, frozen_layers=2, precision="float32")


@pytest.fixture(scope="module")
def split_member(sample, split_family):
    return fit_member(split_family, sample)


@pytest.fixture(scope="module")
def exported_mix(sample, tmp_path_factory):
    """A model of `MIX_SETTINGS` whose pretrained encoder is deleted, and its scores before the export."""
    directory = tmp_path_factory.mktemp("mix")
    build_sample_encoder(sample, directory / "bert")
    parts = []
    for name, settings in MIX_SETTINGS.items():
        family = make_family(sample, directory / "bert", **settings)
        members = [save_member(fit_member(family, sample, index), directory / name / str(index)) for index in range(2)]
        parts.append(TrainedPart(name, 1, family, members))
    export_model(directory / "model", parts, {})
    scores_by_part = [score_saved_members(part.family, part.member_directories, sample.pairs) for part in parts]
    shutil.rmtree(directory / "bert")
    return directory / "model", combine_member_scores(scores_by_part, [1, 1, 1])


def make_family(sample, encoder_directory, **settings):
    return make_classifier_family(sample.schema, {"encoder": encoder_directory}, **ENCODER_SETTINGS | settings)


def fit_member(family, sample, member_index=0):
    return fit_on_pairs(family, sample.pairs[:20], member_index, DEVICE)


def score_saved_members(family, member_directories, pairs):
    pipeline = load_classification_pipeline(family.recipe, family.schema, family.assets, member_directories, DEVICE)
    return pipeline.score_pairs(pairs)


def test_fit_with_bfloat16_weights_matches_autocast(sample, bert_directory, monkeypatch):
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: {"avx512_bf16": True})
    family = make_family(sample, bert_directory, frozen_layers=1)
    member = fit_member(family, sample)
    assert len(member.trainable.bfloat16_layers) == 12
    monkeypatch.setattr(PretrainedEncoder, "list_bfloat16_layers", lambda *_: [])
    torch.testing.assert_close(member.network.state_dict(), fit_member(family, sample).network.state_dict())


def test_fit_trains_only_the_layers_between_the_frozen_and_the_dropped(sample, encoder_directory):
    member = fit_member(make_family(sample, encoder_directory, frozen_layers=1, dropped_layers=1), sample)
    pretrained = transformers.AutoModel.from_pretrained(encoder_directory).to(DEVICE).state_dict()
    trained = member.network.body.state_dict() | member.backend.frozen_layers.body.state_dict()
    changed_keys = [key for key, tensor in trained.items() if not tensor.equal(pretrained[key].to(tensor.dtype))]
    assert {next(name for name in key.split(".") if name.isdigit()) for key in changed_keys} == {"1"}
    assert not any(".2." in key for key in trained)


def test_saved_members_score_as_they_did_in_training(sample, split_family, split_member, tmp_path):
    members = [split_member, fit_member(split_family, sample, member_index=1)]
    pairs = sample.pairs[:30]
    expected = np.concatenate([member.score_pairs(pairs) for member in members])
    assert np.abs(expected[0] - expected[1]).max() > 0.1
    directories = [save_member(member, tmp_path / str(index)) for index, member in enumerate(members)]
    np.testing.assert_allclose(score_saved_members(split_family, directories, pairs), expected, atol=1e-5)


def test_state_cache_changes_no_score(sample, split_family, split_member, monkeypatch):
    monkeypatch.setattr("scirel.training.families.encoder.MAX_STATE_CACHE_BYTES", 0)
    uncached_member = fit_member(split_family, sample)
    assert (len(split_member.backend.state_cache), len(uncached_member.backend.state_cache)) == (20, 0)
    pairs = sample.pairs[:30]
    np.testing.assert_allclose(split_member.score_pairs(pairs), uncached_member.score_pairs(pairs), atol=2e-3)


def test_export_model_stores_the_frozen_layers_once_and_no_dropped_layer(exported_mix):
    directory, _ = exported_mix
    layers_by_directory = {
        str(path.parent.relative_to(directory)): {key.split(".")[3] for key in load_file(path) if ".layer." in key}
        for path in directory.glob("*/*/*.safetensors")
    }
    member_layers = {"shallow": {"1"}, "deep": {"2"}, "whole": {"0", "1"}}
    expected = {f"{name}/{index}": layers for name, layers in member_layers.items() for index in range(2)}
    assert layers_by_directory == expected | {"deep/encoder": {"0", "1"}}


def test_export_model_stores_matrices_in_16_bits(exported_mix):
    directory, _ = exported_mix
    weights = load_file(directory / "shallow/0/weights.safetensors")
    assert weights["body.encoder.layer.1.output.dense.weight"].itemsize == 2


def test_exported_model_scores_as_its_members_do(sample, exported_mix):
    directory, expected = exported_mix
    predictions = scirel.load(directory, DEVICE).predict(map(pair_to_opennre_row, sample.pairs))
    np.testing.assert_allclose([list(scores.values()) for _, scores in predictions], expected, atol=1e-5)


def test_fit_rejects_frozen_layers_of_an_unsplittable_encoder(sample, tmp_path):
    build_sample_encoder(sample, tmp_path, "albert", embedding_size=8)
    with pytest.raises(ScirelError, match="frozen_layers: a `albert` encoder cannot be split"):
        fit_member(make_family(sample, tmp_path, frozen_layers=1), sample)


def test_unsplittable_encoder_is_trained_and_saved_whole(sample, tmp_path):
    family = make_family(sample, build_sample_encoder(sample, tmp_path / "albert", "albert", embedding_size=8))
    member = fit_member(family, sample)
    scores = score_saved_members(family, [save_member(member, tmp_path / "0")], sample.pairs)
    np.testing.assert_allclose(scores, member.score_pairs(sample.pairs), atol=0.1)


@pytest.mark.parametrize(("key", "message"), [("dropped_layers", "has only 3"), ("frozen_layers", "keeps only 3")])
def test_fit_rejects_more_layers_than_the_encoder_has(key, message, sample, bert_directory):
    with pytest.raises(ScirelError, match=f"{key}: is 4, but .* {message} layers"):
        fit_member(make_family(sample, bert_directory, **{key: 4}), sample)
