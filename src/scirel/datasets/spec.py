"""The description of a dataset: its sources, reader, splits, completeness, metric and label mapping."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from scirel.core.document import Document
from scirel.core.schema import Direction
from scirel.formats.readers import read_labeled_documents

SPLITS = ("train", "dev", "test")
EXTRA_SPLIT = "extra"  # related pairs that an extractor may also train on
MERGED_SET = "merged"  # the name of the union of the training subsets
GITHUB_RAW_URL = "https://raw.githubusercontent.com"

# It takes the files, the permitted labels, and the path at which to list skipped rows. It must be a
# module-level function, since a job imports it by name.
SubsetReader = Callable[[Sequence[Path], Collection[str] | None, Path | None], list[Document]]


class Source(NamedTuple):
    url: str
    checksum: str | None  # such as `sha256:6b20…`


def read_detected_format(
    files: Sequence[Path], labels: Collection[str] | None, skipped_path: Path | None
) -> list[Document]:
    """Read the one file or directory in `files`, in any format of `scirel.formats`."""
    (path,) = files
    return read_labeled_documents(path, None, labels, skipped_path)


@dataclass(frozen=True)
class Subset:
    """A named part of a split, such as the test set of subtask 1.1."""

    files: Sequence[str]
    reader: SubsetReader = read_detected_format
    # If True, an extractor takes every unlisted pair as unrelated, whatever `Document.complete` the reader sets.
    lists_all_relations: bool = False
    # If True, relations have Task 7's pair ids, so its subtask 2 metrics apply to a recipe that is given the terms.
    has_task7_ids: bool = False


@dataclass(frozen=True)
class DatasetSpec:
    title: str
    splits: Mapping[str, Mapping[str, Subset]]  # by split name, then by subset name
    sources: Mapping[str, Source] = field(default_factory=dict)  # by file, for the files that a rule downloads
    labels: Sequence[str] | None = None  # if set, any other label is an error
    direction: Direction | None = None
    no_relation: str | None = None
    symmetric: Sequence[str] | None = None
    skip_bad: bool = False
    has_subtasks: bool = False  # if True, a recipe that trains on one subset is tested on the subset of that name
    published_scores: Mapping[str, str] = field(default_factory=dict)  # by test subset
    # A module-level function that translates a document to Task 7's labels, for the recipe key `earlier`.
    label_mapping: Callable[[Document], Document] | None = None

    @property
    def files(self) -> list[str]:
        return [path for subsets in self.splits.values() for subset in subsets.values() for path in subset.files]

    def get_subsets(self, split: str) -> Mapping[str, Subset]:
        return self.splits.get(split, {})

    def get_test_sets(self, training_set: str) -> list[str]:
        """Return the names of the subsets on which a recipe that trains on `training_set` is tested."""
        test_sets = list(self.get_subsets("test"))
        return [training_set] if self.has_subtasks and training_set in test_sets else test_sets

    def resolve_paths(self, root: str) -> Self:
        """Return a copy whose relative paths are under `root`, a directory with the layout of `resources`."""
        splits = {
            split: {
                name: replace(subset, files=[f"{root}/{path}" for path in subset.files])
                for name, subset in subsets.items()
            }
            for split, subsets in self.splits.items()
        }
        sources = {f"{root}/{path}": source for path, source in self.sources.items()}
        return replace(self, splits=splits, sources=sources)
