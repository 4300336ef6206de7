"""Factories for the tests of `modeling`, `inference` and `training`."""

import json
from itertools import product
from pathlib import Path

import numpy as np
import torch
from support import ROOT, build_encoder, make_row_documents

from scirel.config.recipes import drop_other_family_keys, parse_recipe
from scirel.core.document import Document, Relation, Term
from scirel.core.files import write_json
from scirel.core.schema import Schema
from scirel.inference.assets import Assets
from scirel.training.classifier import fit_classifier
from scirel.training.data import TrainingData
from scirel.training.dev_metrics import encode_labels
from scirel.training.families.registry import build_classifier_family, build_extractor_family

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
DATA_DIRECTORY = ROOT / "tests/data"
CNN_FORMAT_1 = DATA_DIRECTORY / "model-format-1"
ENCODER_FORMAT_1 = DATA_DIRECTORY / "encoder-format-1"
ENCODER_FORMAT_2 = DATA_DIRECTORY / "encoder-format-2"
EXTRACTOR_FORMAT_2 = DATA_DIRECTORY / "extractor-format-2"
SAMPLE_ENCODER = ROOT / "sample/encoder"

FAST_LEARNING_SETTINGS = {"filters": 20, "epochs": 8, "learning_rate": 0.01, "batch_size": 20, "dropout": 0.1, "l2": 0}
ENCODER_SETTINGS = {
    "family": "encoder",
    "stopping": "fixed",
    "learning_rate": 0.01,
    "batch_size": 7,
    "loss": "cross_entropy",
}
EXTRACTOR_SETTINGS = {
    "family": "extractor",
    "pair_layers": 1,
    "longest_term": 4,
    "learning_rate": 0.003,
    "head_rate_factor": 1,
    "schedule": "linear",
    "batch_size": 8,
    "epochs": 14,
    "stopping": "fixed",
    "dropout": 0.1,
    "l2": 0,
}
RELATIVE_ATTENTION = {"relative_attention": True, "pos_att_type": ["c2p", "p2c"], "position_biased_input": False}
SPLITTABLE_ARCHITECTURES = {
    **{name: {} for name in ("bert", "roberta", "xlm-roberta", "camembert", "distilbert", "mpnet")},
    "electra": {"embedding_size": 8},
    "deberta": RELATIVE_ATTENTION,
    "deberta-v2": RELATIVE_ATTENTION | {"conv_kernel_size": 3, "norm_rel_ebd": "layer_norm", "position_buckets": 8},
    "modernbert": {"local_attention": 4, "global_attn_every_n_layers": 2},
}

SENTENCE = "We use a parser for word alignment."
LABELS_BY_TEMPLATE = {
    "We use a {} for {}.": "USED-FOR",
    "For {1}, we use the {0}.": "USED-FOR",
    "The {} and {} are new.": "CONJUNCTION",
    "A {} is not {}.": None,
}
METHOD_NAMES = ("parser", "neural model", "tagger", "grammar")
TASK_NAMES = ("translation", "word alignment", "search")


def make_synthetic_document(template, method, task):
    text = template.format(method, task)
    terms = (
        Term("T1", text.index(method), text.index(method) + len(method), "Method"),
        Term("T2", text.index(task), text.index(task) + len(task), "Task"),
    )
    label = LABELS_BY_TEMPLATE[template]
    return Document(text, text, terms, (Relation("T1", "T2", label),) if label else ())


DOCUMENTS = [make_synthetic_document(*values) for values in product(LABELS_BY_TEMPLATE, METHOD_NAMES, TASK_NAMES)]
DOCUMENT_SCHEMA = Schema.from_documents(DOCUMENTS)


def make_classifier_family(schema, asset_paths=None, **settings):
    """Make a family with `settings`, which is a tiny CNN by default."""
    recipe = parse_recipe(drop_other_family_keys({"filters": 8, "epochs": 2} | settings))
    assets = Assets({name: Path(path) for name, path in (asset_paths or {}).items()})
    return build_classifier_family(recipe, schema, assets)


def make_extractor_family(**settings):
    """Make a family for `DOCUMENTS` on the sample's encoder."""
    recipe = parse_recipe(EXTRACTOR_SETTINGS | settings)
    return build_extractor_family(recipe, DOCUMENT_SCHEMA, Assets({"encoder": SAMPLE_ENCODER}))


def build_sample_encoder(sample, directory, architecture="bert", **settings):
    """Write an encoder of three layers with the words of `sample` to `directory`."""
    texts = [pair.text for pair in sample.pairs]
    settings = SPLITTABLE_ARCHITECTURES.get(architecture, {}) | settings
    return build_encoder(directory, texts, architecture, 3, initializer_range=0.2, **settings)


def fit_on_pairs(family, pairs, member_index=0, device="cpu"):
    member, _ = fit_classifier(family, TrainingData(make_row_documents(pairs)), [0, member_index], device)
    return member


def save_member(member, directory):
    member.save(directory)
    write_json(directory / "member.json", {})
    return directory


def compute_member_accuracy(member, pairs, schema):
    return np.mean(member.score_pairs(pairs)[0].argmax(axis=1) == encode_labels(pairs, schema))


def load_expected_rows(model_directory):
    """Return the predictions that the release which saved `model_directory` gave."""
    return [json.loads(line) for line in model_directory.with_suffix(".jsonl").read_text().splitlines()]


def edit_json(path, edit):
    """Apply `edit`, a function that mutates its argument, to the content of `path`."""
    values = json.loads(path.read_text())
    edit(values)
    path.write_text(json.dumps(values))
