import pytest
from support import make_document

from scirel.config.schema import DatasetConfig
from scirel.datasets.registry import EXTRACTION_DATASETS, PAIR_DATASET
from scirel.datasets.scierc import map_labels_to_task7
from scirel.datasets.user import build_user_dataset


@pytest.mark.parametrize("dataset", [PAIR_DATASET, *EXTRACTION_DATASETS.values()], ids=lambda dataset: dataset.title)
def test_built_in_dataset_pins_every_file(dataset):
    assert dataset.files
    assert all(dataset.sources[path].checksum.startswith("sha256:") for path in dataset.files)


def test_map_labels_to_task7_renames_and_reverses():
    sentences = ["[x] for [y]. USED-FOR 1", "[F1|Metric] of [z]. EVALUATE-FOR 1", "[p], [q]. CONJUNCTION 1"]
    document = map_labels_to_task7(make_document("a", *sentences))
    triples = [(head.text, relation.label, tail.text) for head, relation, tail in document.linked()]
    assert triples == [("x", "USAGE", "y"), ("z", "RESULT", "F1"), ("p", "CONJUNCTION", "q")]


def build_training_subsets(directory, *names):
    paths = [directory / name for name in names]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.touch()
    return build_user_dataset(DatasetConfig(train=list(map(str, paths)))).get_subsets("train")


def test_build_user_dataset_gives_subsets_distinct_names(tmp_path):
    subsets = build_training_subsets(tmp_path, "a/my data.csv", "b/my data.csv", "b/merged.jsonl")
    assert list(subsets) == ["my_data", "my_data-2", "merged-3"]


def test_build_user_dataset_pairs_xml_with_the_next_file(tmp_path):
    subsets = build_training_subsets(tmp_path, "a.text.xml", "a.relations.txt", "b.csv")
    assert {name: (len(subset.files), subset.has_task7_ids) for name, subset in subsets.items()} == {
        "a": (2, True),
        "b": (1, False),
    }


def test_build_user_dataset_takes_bioc_xml_without_a_relations_file(tmp_path):
    path = tmp_path / "train.xml"
    path.write_text(
        "<collection><source/><document><id>1</id><passage><text>A.</text></passage></document></collection>"
    )
    (subset,) = build_user_dataset(DatasetConfig(train=[str(path)])).get_subsets("train").values()
    assert (subset.files, subset.has_task7_ids) == ([str(path)], False)
