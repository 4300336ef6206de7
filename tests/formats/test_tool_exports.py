"""Files as annotation tools and other extractors write them."""

import json
import zipfile

import pytest

from scirel.core.errors import ScirelError
from scirel.core.schema import Schema
from scirel.evaluation.score_files import score_files
from scirel.formats.annotations.doccano import is_export_directory
from scirel.formats.readers import DocumentReader
from scirel.formats.registry import ReadMode
from scirel.formats.validation import raise_on_invalid_rows

TEXT = "Old and new sieves sort sand ."
TOKENS = TEXT.split()
EXPECTED_RELATIONS = [("sieves", "Sorts", "sand")]
DYGIE_GOLD = {
    "sentences": [TOKENS],
    "ner": [[[3, 3, "Tool"], [5, 5, "Matter"]]],
    "relations": [[[3, 3, 5, 5, "Sorts"]]],
}
DYGIE_OUTPUT = DYGIE_GOLD | {"predicted_ner": [[[0, 0, "Tool", 1.5, 0.7]]]}


def write_records(path, *records):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(records) if path.suffix == ".json" else "\n".join(map(json.dumps, records)))
    return path


def read_documents(path, reader=None):
    return raise_on_invalid_rows((reader or DocumentReader()).read_path(path))


def get_relations(document):
    return [(head.text, relation.label, tail.text) for head, relation, tail in document.linked()]


def get_f1_scores(predictions_path, key_path):
    return {value for name, value in score_files(predictions_path, key_path).items() if name.endswith("f1")}


def make_span(span_id, start, end, text):
    return {"id": span_id, "type": "labels", "value": {"start": start, "end": end, "text": text, "labels": ["Tool"]}}


def make_task(*extra_results, direction="right", labels=("Sorts",), text=TEXT):
    arrow = {"type": "relation", "from_id": "a", "to_id": "b", "direction": direction, "labels": labels}
    results = [make_span("a", 12, 18, "sieves"), make_span("b", 24, 28, "sand"), arrow, *extra_results]
    return {"data": {"text": text}, "annotations": [{"result": results}]}


def make_doccano_task(task_id, is_annotated):
    task = {"id": task_id, "text": f"{TEXT} {task_id}", "entities": [], "relations": []}
    if is_annotated:
        task["entities"] = [
            {"id": start, "start_offset": start, "end_offset": end, "label": "Tool"}
            for start, end in [(12, 18), (24, 28)]
        ]
        task["relations"] = [{"from_id": 12, "to_id": 24, "type": "Sorts"}]
    return task


def test_score_files_scores_dygie_predictions_and_not_copied_gold(tmp_path):
    path = write_records(tmp_path / "a.jsonl", DYGIE_OUTPUT)
    assert get_f1_scores(path, path) == {0}


@pytest.mark.parametrize(
    ("mode", "expected"), [(ReadMode.TEXT, [("Old", 0.7)]), (ReadMode.ANNOTATED, [("sieves", None), ("sand", None)])]
)
def test_read_path_selects_dygie_annotations_by_mode(mode, expected, tmp_path):
    (document,) = read_documents(write_records(tmp_path / "a.jsonl", DYGIE_OUTPUT), DocumentReader(mode))
    assert [(term.text, term.score) for term in document.terms] == expected


@pytest.mark.parametrize("export_name", ["export", "export.zip"])
def test_score_files_merges_members_of_doccano_export(export_name, tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        for member in range(3):
            tasks = [make_doccano_task(task_id, task_id == member) for task_id in (1, 2)]
            archive.write(write_records(tmp_path / f"export/{member}.jsonl", *tasks), f"{member}.jsonl")
    predictions_path = write_records(tmp_path / "a.jsonl", make_doccano_task(1, True), make_doccano_task(2, True))
    assert get_f1_scores(predictions_path, tmp_path / export_name) == {100}


def test_is_export_directory_rejects_files_without_shared_task(tmp_path):
    write_records(tmp_path / "train.jsonl", make_doccano_task(1, True))
    write_records(tmp_path / "dev.jsonl", make_doccano_task(2, True))
    assert not is_export_directory(tmp_path)


@pytest.mark.parametrize(
    ("directions", "expected"), [(["bi", "right", "right"], []), (["bi", "bi", "right"], ["Sorts"])]
)
def test_read_path_makes_label_symmetric_by_majority_of_arrows(directions, expected, tmp_path):
    reader = DocumentReader()
    path = write_records(tmp_path / "a.json", *(make_task(direction=direction) for direction in directions))
    assert Schema.from_documents(read_documents(path, reader)).symmetric == expected
    assert reader.skipped_counts.total() == 1


@pytest.mark.parametrize(("first_labels", "expected"), [(["Sorts"], ["Sorts"]), ([], ["Related", "Related"])])
def test_read_path_drops_unlabeled_arrow_unless_none_has_label(first_labels, expected, tmp_path):
    documents = read_documents(write_records(tmp_path / "a.json", make_task(labels=first_labels), make_task(labels=[])))
    assert [relation.label for document in documents for relation in document.relations] == expected


def test_read_path_counts_and_drops_blank_term_with_its_relation(tmp_path):
    reader = DocumentReader()
    arrow = {"type": "relation", "from_id": "a", "to_id": "c", "labels": ["Sorts"]}
    (document,) = read_documents(
        write_records(tmp_path / "a.json", make_task(make_span("c", 3, 4, " "), arrow)), reader
    )
    assert get_relations(document) == EXPECTED_RELATIONS
    assert +reader.skipped_counts == {"blank terms": 1, "relations of blank terms": 1}


def test_read_path_recovers_fragments_from_joined_text(tmp_path):
    (document,) = read_documents(write_records(tmp_path / "a.json", make_task(make_span("c", 0, 18, "Old new sieves"))))
    assert document.terms[2].fragments == ((0, 3), (8, 18))


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": TEXT, "label": [{"start": 0, "end": 3, "labels": ["Tool"]}]}, "JSON-MIN.*no relations"),
        ({"body": TEXT, "marks": [{"start": 0, "end": 3, "labels": ["Tool"]}]}, "JSON-MIN.*no relations"),
        (make_task(text="/data/upload/1/notes on sieves and sand.txt"), "has the path .* and no text"),
        (make_task(text="s3://bucket/notes-on-sieves-and-sand.txt"), "has the path .* and no text"),
    ],
)
def test_read_path_rejects_label_studio_export_without_relations_or_text(record, message, tmp_path):
    with pytest.raises(ScirelError, match=message):
        read_documents(write_records(tmp_path / "a.json", record))


@pytest.mark.parametrize(
    "record",
    [
        {"sentence": TOKENS, "relation": "Sorts", "subj_start": 3, "subj_end": 3, "obj_start": 5, "obj_end": 5},
        {"sentence": TOKENS, "ner": DYGIE_GOLD["ner"][0], "relations": [[3, 3, 5, 5, "Sorts", "", False, False]]},
        {
            "text": TEXT,
            "tokens": TOKENS,
            "entities": [{"start": 3, "end": 4, "type": "Tool"}, {"start": 5, "end": 6, "type": "Matter"}],
            "relations": [{"head": 0, "tail": 1, "type": "Sorts"}],
        },
    ],
    ids=["pair", "CrossRE", "SpERT"],
)
def test_read_path_reads_token_lists(record, tmp_path):
    (document,) = read_documents(write_records(tmp_path / "a.jsonl", record))
    assert get_relations(document) == EXPECTED_RELATIONS


@pytest.mark.parametrize("object_count", [1, 2])
def test_read_path_reads_objects_that_span_lines(object_count, tmp_path):
    (tmp_path / "doc.json").write_text(f'{{"text": "{TEXT}",\n "terms": []}}\n' * object_count)
    assert [document.text for document in read_documents(tmp_path / "doc.json")] == [TEXT] * object_count


@pytest.mark.parametrize("config_directory", [".", "train"])
@pytest.mark.parametrize(
    ("relation_lines", "expected"),
    [
        ("Near\tArg1:A, Arg2:A, <REL-TYPE>:symmetric", True),
        ("Link\tArg1:A, Arg2:A\n\tNear\tArg1:A, Arg2:A, <REL-TYPE>:transitive-symmetric", True),
        ("<BOTH>=<REL-TYPE>:symmetric\nNear\tArg1:A, Arg2:A, <BOTH>", True),
        ("#Near\tArg1:A, Arg2:A, <REL-TYPE>:symmetric\nNear\tArg1:A, Arg2:A", False),
    ],
)
def test_read_brat_reads_symmetry_from_nearest_config(config_directory, relation_lines, expected, tmp_path):
    (tmp_path / "train").mkdir()
    (tmp_path / config_directory / "annotation.conf").write_text(f"[relations]\n{relation_lines}\n[events]\n")
    (tmp_path / "train/a.txt").write_text(TEXT)
    (tmp_path / "train/a.ann").write_text("T1\tA 0 3\tOld\nT2\tA 8 11\tnew\nR1\tNear Arg1:T1 Arg2:T2\n")
    assert read_documents(tmp_path / "train")[0].relations[0].symmetric is expected


def test_read_path_shares_terms_among_many_dygie_relations(tmp_path):
    relations = [[index, index, index + 1, index + 1, "Next"] for index in range(5_000)]
    record = {"sentences": [["a"] * 5_001], "ner": [[]], "relations": [relations]}
    assert len(read_documents(write_records(tmp_path / "a.jsonl", record))[0].terms) == 5_001
