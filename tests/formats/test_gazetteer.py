import pytest

from scirel.core.document import Document
from scirel.formats.gazetteer import Gazetteer
from scirel.formats.predictions import write_table


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param("Neural\nparsers", [("Neural\nparsers", "Method")], id="longest name, case and plural"),
        pytest.param("it and IT", [("IT", None)], id="case-sensitive acronym"),
        pytest.param("subparser", [], id="whole words only"),
        pytest.param("word alignment", [("word alignment", None)], id="hyphen"),
        pytest.param("CNNs, parser", [("CNNs", None), ("parser", None)], id="plural acronym"),
    ],
)
def test_annotate_matches_name_variants(text, expected):
    gazetteer = Gazetteer(["neural parser\tMethod", "parser", "IT", "word-alignment", "CNN"])
    assert [(term.text, term.type) for term in gazetteer.annotate(Document("", text)).terms] == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("approach", "two approaches", ["approaches"]),
        ("loss", "both losses", ["losses"]),
        ("ontology", "of ontologies", ["ontologies"]),
        ("pre-training", "pretraining, pre\u2010training", ["pretraining", "pre\u2010training"]),
        ("naïve Bayes", "nai\u0308ve Bayes", ["nai\u0308ve Bayes"]),
        ("C++", "C++ and C", ["C++"]),
        ("news", "new news", ["news"]),
        ("island", "it is land", []),
        ("CO", "Co and CO", ["CO"]),
    ],
)
def test_annotate_follows_the_normalization_of_the_graph(name, text, expected):
    assert [term.text for term in Gazetteer([name]).annotate(Document("", text)).terms] == expected


@pytest.mark.parametrize(
    ("file_name", "content"),
    [
        ("terms.csv", 'parser,Method\n"2,4-D",Chemical\n'),
        ("terms.csv", "parser;Method;note\r\n2,4-D;Chemical;note\r\n"),
        ("terms.csv", '\ufeffMy list\n\n"Type","Term"\n"Method","parser"\n"Chemical","2,4-D"\n'),
        ("terms.tsv", "term\ttype\tpapers\nparser\tMethod\t3\n2,4-D\tChemical\t1\n"),
        ("terms.txt", "parser\tMethod\tnote\n2,4-D\tChemical\n"),
        ("terms.xlsx", [["name", "type"], ["parser", "Method"], ["2,4-D", "Chemical"]]),
    ],
)
def test_load_reads_names_and_types_from_a_table(file_name, content, tmp_path):
    path = tmp_path / file_name
    if isinstance(content, str):
        path.write_text(content, encoding="utf-8")
    else:
        write_table(path, content, "terms")
    terms = Gazetteer.load(path).annotate(Document("", "A parser term for 2,4-D.")).terms
    assert [(term.text, term.type) for term in terms] == [("parser", "Method"), ("2,4-D", "Chemical")]
