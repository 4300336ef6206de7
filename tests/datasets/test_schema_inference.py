import pytest
from support import EDGE_CASE_DIRECTORY, make_pair, make_row_documents

from scirel.core.errors import ScirelError
from scirel.datasets.schema_inference import infer_schema
from scirel.formats.readers import read_labeled_documents


def make_documents(labels):
    return make_row_documents(make_pair("<e1>a</e1> and <e2>b</e2>", label) for label in labels)


def test_infer_schema_warns_of_rare_labels(caplog):
    infer_schema(make_documents(["use", "Use", "Use", "1", "+1", *["common"] * 10]), None, None)
    assert caplog.messages == ["Too rare to be in every fold and dev split: 1 (2), Use (3)."]


def test_infer_schema_reports_the_label_that_it_takes_for_no_relation(caplog):
    schema = infer_schema(read_labeled_documents(EDGE_CASE_DIRECTORY / "no-relation.train.csv"), None, None)
    assert schema.labels == ["no_relation", "uses(e1,e2)", "uses(e2,e1)"]
    assert "`no_relation` is taken to mean no relation" in caplog.text


def test_infer_schema_rejects_a_single_label():
    with pytest.raises(ScirelError, match="two labels"):
        infer_schema(make_documents("RR"), None, None)


def test_infer_schema_rejects_an_unknown_no_relation_label():
    with pytest.raises(ScirelError, match=r"dataset\.no_relation: .* Did you mean 'S'"):
        infer_schema(make_documents("RS"), None, "s.")
