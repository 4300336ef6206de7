"""Factories and a workflow runner that several test files use."""

import ast
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import yaml

from scirel.core.document import Document, Relation, Term
from scirel.core.pair import Pair
from scirel.core.schema import Schema
from scirel.formats.markers import parse_entity_markers
from scirel.formats.rows import document_from_row, pair_to_opennre_row

ROOT = Path(__file__).parents[1]
EDGE_CASE_DIRECTORY = ROOT / "tests/data/edge_cases"
PROJECT_FILES = ("Snakefile", "config.yaml", "envs", "experiments", "presets", "profiles", "sample", "src", "workflow")
TINY_CONFIG = {"members": 2, "recipes": {"paper": {"filters": 30, "epochs": 12, "learning_rate": 0.01, "folds": 2}}}
REPRODUCIBLE_OUTPUTS = (
    "embeddings/acl.txt",
    "recipes/paper/member_scores/1.1.npy",
    "recipes/paper/predictions/1.2.txt",
    "ensemble_f1.txt",
)


class Sample(NamedTuple):
    documents: list
    pairs: list
    schema: Schema


def make_pair(sentence, label=None, **fields):
    """Make a pair from a `sentence` with `<e1>` and `<e2>` markers."""
    return Pair(*parse_entity_markers(sentence), label, **fields)


def get_term_texts(pair):
    return pair.text[slice(*pair.head)], pair.text[slice(*pair.tail)]


def make_row_documents(pairs):
    return [document_from_row(pair_to_opennre_row(pair), number, "") for number, pair in enumerate(pairs, 1)]


def make_document(document_id, *sentences, **fields):
    """Make a document from `sentences` such as `[a|Method] helps [b|Task]. USED-FOR 0.9`, with `a` as the head."""
    text = ""
    terms = []
    relations = []
    for sentence in sentences:
        body, label, score = re.fullmatch(r"(.*?)(?: ([A-Z-]{4,}) ([\d.]+))?", sentence, re.DOTALL).groups()
        for index, segment in enumerate(re.split(r"\[(.*?)\]", body)):
            if index % 2:
                segment, _, term_type = segment.partition("|")
                terms.append(Term(f"T{len(terms)}", len(text), len(text) + len(segment), term_type or "Method"))
            text += segment
        if label:
            relations.append(Relation(terms[-2].id, terms[-1].id, label, float(score)))
        text += " "
    return Document(document_id, text, tuple(terms), tuple(relations), **fields)


def build_encoder(directory, texts, architecture="bert", layers=2, **settings):
    """Write a tiny untrained encoder to `directory`, with the words of `texts` as its vocabulary."""
    import torch
    import transformers

    torch.manual_seed(0)

    words = sorted({word for text in texts for word in re.findall(r"\w+|\S", text.lower())} | {"@", "#"})
    vocabulary = {word: index for index, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(directory)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": layers, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(
        architecture, vocab_size=len(vocabulary), max_position_embeddings=128, pad_token_id=0, **sizes | settings
    )
    transformers.AutoModel.from_config(config).save_pretrained(directory)
    return directory


def run_scirel(*arguments, **options):
    command = [sys.executable, "-m", "scirel", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


@dataclass
class Project:
    """A private copy of the workflow, which runs the sample under `TINY_CONFIG`."""

    directory: Path

    @classmethod
    def create(cls, directory):
        directory.mkdir()
        for name in PROJECT_FILES:
            copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy2
            copy(ROOT / name, directory / name)
        (directory / "tiny.yaml").write_text(yaml.safe_dump(TINY_CONFIG))
        return cls(directory)

    def clone(self, directory):
        return Project(shutil.copytree(self.directory, directory))

    @property
    def results(self):
        return self.directory / "results/sample"

    def build_command(self, *arguments, config=None):
        (self.directory / "overrides.yaml").write_text(yaml.safe_dump(config or {}))
        config_options = ["--configfile", "presets/sample.yaml", "tiny.yaml", "overrides.yaml"]
        return [sys.executable, "-m", "snakemake", *config_options, "--cores", "16", *arguments]

    def run(self, *arguments, config=None, fails=False, **environment):
        """Run Snakemake with `arguments`, check its exit status against `fails`, and return its output."""
        process = subprocess.run(
            self.build_command(*arguments, config=config),
            cwd=self.directory,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        assert (process.returncode != 0) == fails, process.stdout
        return process.stdout

    def count_planned_jobs(self, *arguments, config=None):
        """Return the number of jobs of each rule in a dry run."""
        output = self.run("--dry-run", *arguments, config=config)
        return Counter(re.findall(r"^\s*(?:local)?rule (\w+):", output, re.MULTILINE))

    def append_line(self, name, line):
        with (self.directory / name).open("a") as stream:
            stream.write(f"\n{line}\n")

    def edit_functions(self, name, function_name=None):
        """Add a statement to the function `function_name` of the module `name`, or to all its functions."""
        path = self.directory / name
        tree = ast.parse(path.read_text())
        functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
        selected = [function for function in functions if function_name in (None, function.name)]
        assert selected
        for function in selected:
            function.body.append(ast.Pass())
        path.write_text(ast.unparse(tree))

    def read_reproducible_outputs(self):
        return {name: (self.results / name).read_bytes() for name in REPRODUCIBLE_OUTPUTS}
