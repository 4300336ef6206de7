import pytest

from scirel.graph.acronyms import expand_acronyms, find_definitions


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We train support vector machines (SVMs) on it.", {"SVM": "support vector machines"}),
        ("An HMM (hidden Markov model) tags it.", {"HMM": "hidden Markov model"}),
        ("It has a long short-term memory (LSTM; Stone, 1997).", {"LSTM": "long short-term memory"}),
        ("We use a part of speech (POS) tagger.", {"POS": "part of speech"}),
        ("For multiword expressions ( MWE ) , it fails.", {"MWE": "multiword expressions"}),
        ("The Corpus of Contemporary American English (COCA).", {"COCA": "Corpus of Contemporary American English"}),
        ("We train a Maximum Entropy Model (ME).", {"ME": "Maximum Entropy Model"}),
        ("We take many models (BERT, ELMo) and a corpus (WSJ).", {}),
    ],
)
def test_find_definitions_maps_acronyms_to_long_forms(text, expected):
    assert find_definitions(text) == expected


@pytest.mark.parametrize(
    ("name", "expected_long_form", "expected_acronym"),
    [
        ("CRFs", "conditional random field", "CRF"),
        ("CRF-based tagger", "conditional random field-based tagger", ""),
        ("Bi-CRF", "Bi-CRF", ""),
    ],
)
def test_expand_acronyms_expands_whole_words_and_prefixes(name, expected_long_form, expected_acronym):
    assert expand_acronyms(name, {"CRF": "conditional random field"}) == (expected_long_form, expected_acronym)
