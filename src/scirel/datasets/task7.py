"""SemEval-2018 Task 7: subtasks 1.1 and 1.2 for pair classifiers, and subtask 2 for extractors."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from scirel.core.document import Document
from scirel.datasets.spec import EXTRA_SPLIT, GITHUB_RAW_URL, DatasetSpec, Source, Subset
from scirel.formats.readers import read_labeled_documents
from scirel.formats.task7_lines import TASK7_LABELS

DIRECTORY = "semeval2018-task7"
SUBTASKS = ("1.1", "1.2")
ORGANIZERS_URL = f"{GITHUB_RAW_URL}/gkata/SemEval2018Task7/ee6bad240295cda49a3eccda84bdb8ad02e32d38"
# The organizers' repository has no test keys.
KEYS_URL = f"{GITHUB_RAW_URL}/Georgetown-IR-Lab/semeval2018-task7/ecaf42d82fe546d0d7653ecd99afb1443e0e8896"
SUBTASK2_KEY_URL = f"{GITHUB_RAW_URL}/nightdessert/semeval2018-task7/38ad045b80de8140107eacd4e177bcf28b1346d6"
KEY_URLS = {
    "keys.test.1.1.txt": f"{KEYS_URL}/test-data/1.1/relations.txt",
    "keys.test.1.2.txt": f"{KEYS_URL}/test-data/1.2/relations.txt",
    "keys.test.2.txt": f"{SUBTASK2_KEY_URL}/test-data/2/relations.txt",
}
SHA256_BY_FILE = {
    "2.test.text.xml": "ce77e07d39a068f0c3812ed5ddf183609b568184af23745e23fcee4adc4c1c3a",
    "keys.test.2.txt": "482342ce52d03374e3610a8c968f99138dac1a03c369c10ef4957ff4c28f1cd2",
    "1.1.relations.txt": "6b207875c28cd2265c9d38e2f1b849eb28e097882a1e83204c1cba45ac71a94f",
    "1.1.test.relations.txt": "d0cbe7975507de73fd2b9c1fb7e45b65ed868828dc52e4eed3ccde2585507acf",
    "1.1.test.text.xml": "c9d7a614de1c4fe9e0dcbf6ea1292e5b85d763621335f2315cfee2298cdab443",
    "1.1.text.xml": "7b61d877a675876f744355160bb55d2109738e440b4e091ce966aefa5065b13d",
    "1.2.relations.txt": "af3cfb1225d890eb9f9e4a08bc998c4d793fc36dae435741cb730014f30a1e47",
    "1.2.test.relations.txt": "1e27e7bec2940203d1b21ac7d94e094d5284896a07a99d14e4d3dc44aeba2b26",
    "1.2.test.text.xml": "d2058b798cdef6635fa3d6a569e0fe8659943109e8b1b37501b1c370d3d30178",
    "1.2.text.xml": "06e4cea46ed9bb30c7fc0d982d02ca4c86fd7ef325babbd1b31e2331b60b0012",
    "keys.test.1.1.txt": "961a6f7c856dd66ac82af96fcdc2cd84550d0f26e176ccda61e37296f1f1b03c",
    "keys.test.1.2.txt": "c6e0a7248cb0feb47151220ab1c50612e2385699e76354a16bb74254e55bdd78",
}
SOURCES = {
    f"{DIRECTORY}/{name}": Source(KEY_URLS.get(name, f"{ORGANIZERS_URL}/{name}"), f"sha256:{sha256}")
    for name, sha256 in SHA256_BY_FILE.items()
}


def read_xml_with_relations(
    files: Sequence[Path], labels: Collection[str] | None, skipped_path: Path | None
) -> list[Document]:
    """Read `files`, which are a Task 7 XML file and its relations file."""
    xml_path, relations_path = files
    return read_labeled_documents(xml_path, relations_path, labels, skipped_path)


def build_task7_subset(xml_path: str, relations_path: str) -> Subset:
    return Subset([xml_path, relations_path], read_xml_with_relations, lists_all_relations=True, has_task7_ids=True)


def _build_training_subset(subtask: str) -> Subset:
    return build_task7_subset(f"{DIRECTORY}/{subtask}.text.xml", f"{DIRECTORY}/{subtask}.relations.txt")


def _build_test_subset(subtask: str) -> Subset:
    return build_task7_subset(f"{DIRECTORY}/{subtask}.test.text.xml", f"{DIRECTORY}/keys.test.{subtask}.txt")


TASK7 = DatasetSpec(
    title="SemEval-2018 Task 7",
    splits={
        "train": {subtask: _build_training_subset(subtask) for subtask in SUBTASKS},
        "test": {subtask: _build_test_subset(subtask) for subtask in SUBTASKS},
    },
    sources=SOURCES,
    labels=TASK7_LABELS,
    has_subtasks=True,
    published_scores={"1.1": "72.7", "1.2": "80.6 as submitted; 85.0 with the context width chosen on the test set"},
)

SUBTASK2 = DatasetSpec(
    title="SemEval-2018 Task 7, subtask 2",
    splits={
        "train": {"1.1": _build_training_subset("1.1")},
        "test": {"2": _build_test_subset("2")},
        # The terms of subtask 1.2 were tagged automatically, so an unlisted pair of them may be related.
        EXTRA_SPLIT: {"1.2": replace(_build_training_subset("1.2"), lists_all_relations=False)},
    },
    sources=SOURCES,
    labels=TASK7_LABELS,
)
