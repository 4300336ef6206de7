"""SciERC: 500 abstracts with typed terms and seven relations."""

from dataclasses import replace

from scirel.core.document import Document, Relation
from scirel.datasets.spec import GITHUB_RAW_URL, SPLITS, DatasetSpec, Source, Subset

DIRECTORY = "scierc"
# A third party's copy, with the published counts. The authors' archive is not pinned to a version.
URL = f"{GITHUB_RAW_URL}/JerryHao2001/thesis-tanl/79612fe4a2cfbd5a53b928c5224b7742a7a1515d/data/scierc"
SHA256_BY_FILE = {
    "train.json": "a1e656c4de5d5552c1fba0e5416ad10541e711e0723cec71ffa11179aa33060d",
    "dev.json": "56e16fa779f8315ad49826223c206803022f9a2148f8dc14ba8436748cca0a8a",
    "test.json": "82aaf0bf709c4da8bcaf28463e18fc6671eb7fe739f7312226dc18f3efff9989",
}
TASK7_EQUIVALENTS = {"USED-FOR": "USAGE", "FEATURE-OF": "MODEL-FEATURE", "PART-OF": "PART_WHOLE"}


def map_labels_to_task7(document: Document) -> Document:
    """Give each relation of `document` the closest Task 7 label. A label with no equivalent is unchanged."""
    relations = []
    for head, relation, _ in document.linked():
        if relation.label == "EVALUATE-FOR" and head.type == "Metric":
            relations.append(Relation(relation.tail, relation.head, "RESULT"))
        else:
            relations.append(replace(relation, label=TASK7_EQUIVALENTS.get(relation.label or "", relation.label)))
    return replace(document, relations=tuple(relations))


SCIERC = DatasetSpec(
    title="SciERC",
    splits={split: {split: Subset([f"{DIRECTORY}/{split}.json"])} for split in SPLITS},
    sources={
        f"{DIRECTORY}/{name}": Source(f"{URL}/{name}", f"sha256:{sha256}") for name, sha256 in SHA256_BY_FILE.items()
    },
    label_mapping=map_labels_to_task7,
)
