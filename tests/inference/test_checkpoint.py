"""Reading an encoder's directory, which may be incomplete or untrusted."""

import shutil

import pytest
from model_support import CNN_FORMAT_1, ENCODER_FORMAT_1, build_sample_encoder, edit_json, load_expected_rows
from safetensors.torch import load_file, save_file

import scirel
from scirel.core.errors import ScirelError
from scirel.inference.backends.pytorch.checkpoint import Checkpoint

SENTENCES = [row["text"] for row in load_expected_rows(CNN_FORMAT_1)]


@pytest.fixture
def bert_directory(sample, tmp_path):
    return build_sample_encoder(sample, tmp_path / "bert")


@pytest.fixture
def model_directory(tmp_path):
    return shutil.copytree(ENCODER_FORMAT_1, tmp_path / "model")


def delete_tokenizer(directory):
    for path in directory.glob("tokenizer*"):
        path.unlink()


def test_load_pretrained_model_rejects_a_missing_tokenizer(bert_directory):
    delete_tokenizer(bert_directory)
    with pytest.raises(ScirelError, match="bert: has no tokenizer files"):
        Checkpoint(bert_directory).load_pretrained_model()


def test_load_pretrained_model_rejects_weights_with_other_keys(bert_directory):
    path = bert_directory / "model.safetensors"
    save_file({f"other.{key}": tensor.clone() for key, tensor in load_file(path).items()}, path)
    with pytest.raises(ScirelError, match="bert: its weights do not fit a `bert` model"):
        Checkpoint(bert_directory).load_pretrained_model()


@pytest.mark.parametrize(
    ("words", "is_saved", "expected"),
    [("the Co co CO", False, ["Co", "CO"]), ("the co", False, ["co", "co"]), ("the Co co CO", True, ["co", "co"])],
)
def test_checkpoint_infers_casing_from_the_vocabulary_unless_saved(words, is_saved, expected, bert_directory):
    delete_tokenizer(bert_directory)
    (bert_directory / "vocab.txt").write_text("\n".join(f"[PAD] [UNK] [CLS] [SEP] [MASK] {words}".split()))
    assert Checkpoint(bert_directory, is_saved=is_saved).subwords.tokenizer.encode("Co CO").tokens[1:-1] == expected


@pytest.mark.parametrize("build_model", [Checkpoint.load_pretrained_model, Checkpoint.build_empty_model])
def test_checkpoint_ignores_a_configured_attention_kernel(build_model, bert_directory):
    kernel_settings = dict.fromkeys(("attn_implementation", "_attn_implementation"), "someone/kernel")
    edit_json(bert_directory / "config.json", lambda config: config.update(kernel_settings))
    assert build_model(Checkpoint(bert_directory)).config._attn_implementation == "sdpa"


@pytest.mark.parametrize("key", ["fast_tokenizer_files", "tokenizer_file", "vocab_file", "vocab", "gguf_file"])
def test_load_opens_no_file_that_the_tokenizer_config_names(key, model_directory, tmp_path):
    outside_path = tmp_path / "tokenizer.1.0.json"
    outside_path.write_text("damaged")
    value = [str(outside_path)] if key.endswith("s") else str(outside_path)
    edit_json(model_directory / "bert/encoder/tokenizer_config.json", lambda config: config.update({key: value}))
    assert scirel.load(model_directory).predict(SENTENCES) == scirel.load(ENCODER_FORMAT_1).predict(SENTENCES)


@pytest.mark.parametrize("model_type", ["unheard-of", "clip_vision_model", "yoso"])
def test_load_never_runs_code_from_the_model_directory(model_type, model_directory, tmp_path, monkeypatch):
    marker_path = tmp_path / "executed"
    (model_directory / "bert/encoder/custom.py").write_text(f"open({str(marker_path)!r}, 'w')")
    settings = {"model_type": model_type, "auto_map": {"AutoConfig": "custom.Config", "AutoModel": "custom.Model"}}
    edit_json(model_directory / "bert/encoder/config.json", lambda config: config.update(settings))
    prompts = []
    monkeypatch.setattr("builtins.input", lambda prompt: prompts.append(prompt) or "y")
    with pytest.raises(ScirelError):
        scirel.load(model_directory)
    assert not prompts
    assert not marker_path.exists()
