import pytest

from scirel.core.names import normalize_term


@pytest.mark.parametrize(
    "spellings",
    [
        ("language model", "Language Models", "language-model", "LANGUAGE MODELS"),
        ("pre-training", "pretraining", "pre training", "Pre‑training"),
        ("CNN", "CNNs", "cnn"),
        ("corpus", "corpora"),
        ("analysis", "analyses"),
        ("ontology", "ontologies"),
        ("class", "classes"),
        ("bias", "biases"),
        ("knowledge base", "knowledge bases"),
        ("beam search", "beam searches"),
        ("metric", "metrics"),
        ("virus", "viruses"),
        ("clause", "clauses"),
    ],
)
def test_normalize_term_gives_spellings_of_one_term_one_key(spellings):
    assert len(set(map(normalize_term, spellings))) == 1


@pytest.mark.parametrize(
    ("name", "other_name"), [("POS", "PO"), ("news", "new"), ("semantics", "semantic"), ("C++", "C"), ("rate", "rat")]
)
def test_normalize_term_gives_different_terms_different_keys(name, other_name):
    assert normalize_term(name) != normalize_term(other_name)
