"""Strict loading of a model directory."""

import os
import shutil

import pytest
from model_support import CNN_FORMAT_1, DATA_DIRECTORY, ENCODER_FORMAT_1, EXTRACTOR_FORMAT_2, edit_json

import scirel
from scirel.config.recipes import FAMILIES, parse_recipe
from scirel.core.errors import ScirelError
from scirel.inference.manifest import read_manifest

NEURAL_KEYS = """family train dropout l2 loss_reduction optimizer learning_rate schedule batch_size epochs stopping
    dev_share averaged_epochs precision context"""
CLASSIFIER_KEYS = f"""{NEURAL_KEYS} reversal_flag upsample synonyms entity_swaps loss correct_margin wrong_margin
    penalty_scale class_weights"""
PRETRAINED_KEYS = "encoder revision frozen_layers dropped_layers earlier earlier_epochs"
# Saved models have these keys. Append a new key here. A key that is renamed or removed needs a migration.
FORMAT_2_RECIPE_KEYS = {
    "cnn": f"""{CLASSIFIER_KEYS} lowercase lemmas reverse_order vectors initial_range flag_scale flag_in_positions
        input_dropout position_dimensions max_distance filters widths pooling entity_pooling""",
    "encoder": f"{CLASSIFIER_KEYS} {PRETRAINED_KEYS} readout",
    "extractor": f"""{NEURAL_KEYS} {PRETRAINED_KEYS} data finds_terms longest_term pair_layers word_dropout term_swaps
        head_rate_factor neighbours typed_pairs predicted_pairs both_directions shows_other_terms extra_pairs
        one_relation_a_term threads teacher teacher_sentences""",
}
# The keys that the last release of format 1 saved and that its fixture lacks.
LATE_FORMAT_1_SETTINGS = {"dropped_layers": 0, "readout": "markers", "mix": {}}


@pytest.fixture
def cnn_directory(tmp_path):
    return shutil.copytree(CNN_FORMAT_1, tmp_path / "model")


def copy_with_settings(source_directory, directory, key_path, settings):
    """Copy a model, and add `settings` to the object at the dotted `key_path` of its manifest."""

    def add_settings(values):
        for key in filter(None, key_path.split(".")):
            values = values[int(key) if key.isdigit() else key]
        values.update(settings)

    shutil.copytree(source_directory, directory)
    edit_json(directory / "model.json", add_settings)
    return directory


@pytest.mark.parametrize("family", [name for name, recipe_class in FAMILIES.items() if recipe_class.supports_export])
def test_get_member_settings_has_the_keys_of_format_2(family):
    assert parse_recipe({"family": family}).get_member_settings().keys() == set(FORMAT_2_RECIPE_KEYS[family].split())


@pytest.mark.parametrize(
    ("source_directory", "key_path"),
    [
        *((EXTRACTOR_FORMAT_2, key_path) for key_path in ("", "task.", "thresholds.", "parts.0.")),
        (CNN_FORMAT_1, ""),
        (CNN_FORMAT_1, "parts.0."),
    ],
)
def test_read_manifest_rejects_an_unknown_key(source_directory, key_path, tmp_path):
    directory = copy_with_settings(source_directory, tmp_path / "model", key_path, {"extra": 1})
    with pytest.raises(ScirelError, match=f"model.json: has the unknown key `{key_path}extra`"):
        read_manifest(directory)


@pytest.mark.parametrize("source_directory", [CNN_FORMAT_1, EXTRACTOR_FORMAT_2], ids=lambda path: path.name)
def test_load_rejects_an_unknown_recipe_key(source_directory, tmp_path):
    directory = copy_with_settings(source_directory, tmp_path / "model", "parts.0.recipe", {"contexts": 1})
    with pytest.raises(ScirelError, match=r"recipe: unknown key `contexts`. Did you mean `context`\?"):
        scirel.load(directory)


@pytest.mark.parametrize(
    ("source_directory", "settings"),
    [(CNN_FORMAT_1, LATE_FORMAT_1_SETTINGS), (EXTRACTOR_FORMAT_2, {"extra_labels": True})],
)
def test_load_accepts_the_recipe_keys_of_earlier_releases(source_directory, settings, tmp_path):
    directory = copy_with_settings(source_directory, tmp_path / "model", "parts.0.recipe", settings)
    assert scirel.load(directory).labels == scirel.load(source_directory).labels


def test_read_manifest_rejects_a_later_format(tmp_path):
    (tmp_path / "model.json").write_text('{"format_version": 3}')
    with pytest.raises(ScirelError, match=r"has format version 3, .* Upgrade scirel"):
        read_manifest(tmp_path)


@pytest.mark.parametrize("content", [None, "cut", "[]", '{"format_version": 1}'])
@pytest.mark.parametrize(
    ("model_name", "file_name"),
    [
        (CNN_FORMAT_1.name, "model.json"),
        (CNN_FORMAT_1.name, "paper/0/weights.safetensors"),
        (CNN_FORMAT_1.name, "paper/1/words.json"),
        (CNN_FORMAT_1.name, "paper/vectors.safetensors"),
        (ENCODER_FORMAT_1.name, "bert/encoder/config.json"),
        (ENCODER_FORMAT_1.name, "bert/encoder/tokenizer.json"),
        (ENCODER_FORMAT_1.name, "bert/1/weights.safetensors"),
    ],
)
def test_load_reports_a_damaged_file_in_one_line(model_name, file_name, content, tmp_path):
    directory = shutil.copytree(DATA_DIRECTORY / model_name, tmp_path / "model")
    if content is None:
        (directory / file_name).unlink()
    else:
        (directory / file_name).write_text(content)
    with pytest.raises(ScirelError, match=rf"\A{directory}.*\Z"):
        scirel.load(directory)


def test_load_rejects_a_path_outside_the_directory(cnn_directory, tmp_path):
    (cnn_directory / "paper").rename(tmp_path / "outside")
    edit_json(cnn_directory / "model.json", lambda values: values["parts"][0].update(name="../outside"))
    with pytest.raises(ScirelError, match="leads outside the model's directory"):
        scirel.load(cnn_directory)


def test_load_rejects_a_link_outside_the_directory(cnn_directory, tmp_path):
    (cnn_directory / "paper").rename(tmp_path / "outside")
    (cnn_directory / "paper").symlink_to(tmp_path / "outside")
    with pytest.raises(ScirelError, match="leads outside the model's directory"):
        scirel.load(cnn_directory)


def test_load_rejects_a_special_file(cnn_directory):
    shutil.rmtree(cnn_directory / "paper")
    os.mkfifo(cnn_directory / "paper")
    with pytest.raises(ScirelError, match="is not a plain file"):
        scirel.load(cnn_directory)
