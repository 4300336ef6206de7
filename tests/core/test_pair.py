from dataclasses import replace

from support import make_document

from scirel.core.pair import assign_pair_labels, iter_pairs

DOCUMENT = make_document("d", "[A] helps [b]. USED-FOR 1", "Then [c] meets [d].")


def test_iter_pairs_adds_the_unlisted_pairs_of_each_sentence():
    pairs = [(pair.text, pair.label) for pair in iter_pairs([DOCUMENT])]
    assert pairs == [("A helps b.", "USED-FOR"), ("Then c meets d.", "no_relation")]


def test_iter_pairs_yields_only_listed_pairs_of_an_incomplete_document():
    assert [pair.label for pair in iter_pairs([replace(DOCUMENT, complete=False)])] == ["USED-FOR"]


def test_assign_pair_labels_changes_only_the_labels_of_the_pairs():
    documents = [DOCUMENT, replace(DOCUMENT, id="e", complete=False)]
    labels = ["X", "Y", "Z"]
    expected = [replace(pair, label=label) for pair, label in zip(iter_pairs(documents), labels, strict=True)]
    assert list(iter_pairs(assign_pair_labels(documents, labels))) == expected
