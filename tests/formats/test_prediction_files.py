"""Writing the input rows with their predictions."""

import json

import openpyxl
import pytest
from support import EDGE_CASE_DIRECTORY

from scirel.core.errors import ScirelError
from scirel.formats.predictions import write_predictions
from scirel.formats.readers import read_pairs


def write_constant_predictions(input_path, output_path, label="+1", score=0.5):
    write_predictions(output_path, ((pair, (label, {label: score})) for pair in read_pairs(input_path, None, None)))
    return output_path


def read_sheet_values(path):
    return list(openpyxl.load_workbook(path).active.values)


@pytest.fixture
def formula_table(tmp_path):
    (tmp_path / "a.csv").write_text("sentence,@note\n=SUM(<e1>a</e1> <e2>b</e2>),+1\x07\n")
    return tmp_path / "a.csv"


def test_write_predictions_escapes_formulas_in_csv(formula_table, tmp_path):
    output_path = write_constant_predictions(formula_table, tmp_path / "out.csv", "-R", -1.5)
    assert output_path.read_text("utf-8-sig").splitlines() == [
        "sentence,'@note,prediction,score -R",
        "'=SUM(<e1>a</e1> <e2>b</e2>),'+1\x07,'-R,-1.5",
    ]


def test_write_predictions_stores_formulas_as_text_in_workbook(formula_table, tmp_path):
    output_path = write_constant_predictions(formula_table, tmp_path / "out.xlsx", "-R", -1.5)
    assert [cell.data_type for cell in openpyxl.load_workbook(output_path).active[2]] == ["s", "s", "s", "n"]


def test_write_predictions_keeps_earlier_output_on_error(tmp_path):
    (tmp_path / "out.jsonl").write_text("earlier")
    (tmp_path / "in.txt").write_text("<e1>a</e1> <e2>b</e2>\nunmarked\n")
    with pytest.raises(ScirelError, match="line 2"):
        write_constant_predictions(tmp_path / "in.txt", tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} == {"in.txt", "out.jsonl"}


def test_write_predictions_keeps_every_input_column(tmp_path):
    output_path = write_constant_predictions(EDGE_CASE_DIRECTORY / "passthrough.csv", tmp_path / "a.csv")
    assert output_path.read_text("utf-8-sig").splitlines() == [
        "sentence,logfc,prediction,'=1+1,prediction 2,score +1 2",
        "We use a <e1>parser</e1> for <e2>alignment</e2>.,-0.5,my own note,'@SUM(A1),+1,0.5",
        "'=cmd <e1>a</e1> for <e2>b</e2>.,2,second note,'+1+1,+1,0.5",
    ]


def test_write_predictions_keeps_unpaired_surrogate(tmp_path):
    output_path = write_constant_predictions(EDGE_CASE_DIRECTORY / "surrogate.jsonl", tmp_path / "a.jsonl")
    assert json.loads(output_path.read_text())["title"][-1] == "\ud83d"


def test_write_predictions_keeps_workbook_cell_types(tmp_path):
    input_path = EDGE_CASE_DIRECTORY / "typed.xlsx"
    output_path = write_constant_predictions(input_path, tmp_path / "a.xlsx")
    assert [row[:-2] for row in read_sheet_values(output_path)] == read_sheet_values(input_path)


def test_write_predictions_stores_long_integer_as_text_in_workbook(tmp_path):
    output_path = write_constant_predictions(EDGE_CASE_DIRECTORY / "big-id.jsonl", tmp_path / "a.xlsx")
    assert read_sheet_values(output_path)[1][1] == "1234567890123456789"


def test_write_predictions_round_trips_control_characters_in_workbook(tmp_path):
    text = "<e1>a</e1>\r\n<e2>b</e2>\x0b\uffff"
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": text}))
    (pair,) = read_pairs(write_constant_predictions(tmp_path / "a.jsonl", tmp_path / "a.xlsx"), None, None)
    assert pair.row["text"] == text
