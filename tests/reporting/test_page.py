import re
from dataclasses import replace

import pytest
from evaluation_support import make_classification_set
from support import make_document, make_pair

from scirel.config.experiments import TableRow
from scirel.core.schema import Schema
from scirel.evaluation.prediction_set import PredictionSet, Task
from scirel.reporting.page import ReportData, render_report
from scirel.reporting.plots import plot_learning_curves
from scirel.reporting.tables import build_table, read_table

METADATA = {"name": "recipe", "data": "data", "published": {}, "parts": {"recipe": {}}}
MARKUP_LABEL = "<b>$\\x$</b>"


@pytest.fixture(scope="module")
def classifier_page(tmp_path_factory):
    pairs = [make_pair("<e1>a</e1> <script>alert(1)</script> <e2>b&</e2>", MARKUP_LABEL)]
    predictions = make_classification_set(pairs, ["A"], Schema(["A", MARKUP_LABEL]), by_ensemble_size={"1": [0]})
    table_path = tmp_path_factory.mktemp("tables") / "search.tsv"
    header = "set row recipe metric score low high against gain gain_low gain_high widths"
    table_path.write_text(f"{header}\ncv {MARKUP_LABEL} r f1 60.04 55 65.56 Base 2 -0.5 4.26 [3]\n".replace(" ", "\t"))
    return render_report(ReportData(METADATA, {MARKUP_LABEL: predictions}, {"Search": read_table(table_path)}))


@pytest.fixture(scope="module")
def extractor_page():
    gold = [make_document("d", "[Parsing] helps [search]. USED-FOR 1")]
    perfect = PredictionSet(Task.EXTRACTION, Schema.from_documents(gold), gold, gold)
    flawed = replace(perfect, predicted=[replace(gold[0], relations=())])
    rows = [TableRow(row="flawed", recipe="flawed"), TableRow(row="perfect", recipe="perfect", against="flawed")]
    return render_report(ReportData(METADATA, {"test": flawed}, {"Compared": build_table(rows, [flawed, perfect])}))


def test_render_report_escapes_text_from_the_data(classifier_page):
    expected = '<mark class="head">a</mark> &lt;script&gt;alert(1)&lt;/script&gt; <mark class="tail">b&amp;</mark>'
    assert expected in classifier_page
    assert "<b>$" not in classifier_page


def test_render_report_loads_no_external_resource(classifier_page):
    assert not re.search(r'(src|href)="(?!#)', classifier_page)


def test_render_report_merges_scores_and_intervals_into_cells(classifier_page):
    assert "<td>60.0</td><td>55.0 to 65.6</td><td>+2.0 (-0.5 to 4.3)</td><td>Base</td><td>[3]</td>" in classifier_page


def test_render_report_has_counts_for_each_class(classifier_page):
    assert "<th>A</th><td>0</td><td>1</td>" in classifier_page


def test_render_report_omits_the_ensemble_size_plot_for_one_member(classifier_page):
    assert classifier_page.count("<svg") == 1


def test_render_report_has_paired_gains_for_an_extractor(extractor_page):
    assert "<td>relation f1</td><td>100.0</td><td>100.0 to 100.0</td><td>+100.0 (100.0 to 100.0)</td>" in extractor_page


def test_render_report_lists_a_missed_relation_in_its_sentence(extractor_page):
    assert 'data-level="relation" data-gold="USED-FOR" data-predicted="none"' in extractor_page
    assert '<mark class="head">Parsing</mark> helps <mark class="tail">search</mark>.' in extractor_page


@pytest.mark.parametrize(("epoch", "expected"), [({}, False), ({"micro_f1": 5.0}, True)])
def test_plot_learning_curves_has_a_dev_panel_only_with_dev_scores(epoch, expected):
    assert ("held-out" in plot_learning_curves([[{"epoch": 1, "loss": 2.0, **epoch}]])) == expected
