"""A recipe's predicted documents beside the gold documents: the input of its scores, table rows and report."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property
from typing import Any

import numpy as np

from scirel.core.document import Document
from scirel.core.pair import iter_pairs
from scirel.core.schema import Schema
from scirel.evaluation.classification import LabelComparison, MemberPredictions
from scirel.evaluation.evaluation import Evaluation
from scirel.evaluation.extraction import evaluate_extraction
from scirel.evaluation.summary import compute_intervals, summarize_distribution, summarize_evaluation
from scirel.evaluation.task7 import count_pairs, evaluate_labels
from scirel.formats.extractions import iter_official_lines


class Task(StrEnum):
    """What a recipe predicts, which determines the levels at which it is counted."""

    CLASSIFICATION = auto()  # the label of each pair that the gold documents list
    EXTRACTION = auto()  # terms and relations
    TASK7_EXTRACTION = auto()  # relations among given terms with Task 7's ids, as in its subtask 2


# The metrics that a table has a line for.
PRIMARY_METRICS = {
    Task.CLASSIFICATION: ("official_f1",),
    Task.EXTRACTION: ("term_f1", "relation_f1", "strict_relation_f1"),
    Task.TASK7_EXTRACTION: ("extraction_f1", "official_f1"),
}
# The metric that the report leads with, and by which the search ranks its samples.
HEADLINE_METRICS = {
    Task.CLASSIFICATION: "official_f1",
    Task.EXTRACTION: "relation_f1",
    Task.TASK7_EXTRACTION: "official_f1",
}


@dataclass(frozen=True)
class PredictionSet:
    task: Task
    schema: Schema
    gold: Sequence[Document]
    predicted: Sequence[Document]  # in the order of `gold`
    members: MemberPredictions = field(default_factory=MemberPredictions)  # empty unless `task` is classification

    @cached_property
    def label_comparison(self) -> LabelComparison:
        """The gold and predicted label of each pair. It is defined for classification only."""
        predicted_labels = [relation.label or "" for document in self.predicted for relation in document.relations]
        return LabelComparison(list(iter_pairs(self.gold)), predicted_labels, self.schema)

    @cached_property
    def evaluation(self) -> Evaluation:
        if self.task == Task.CLASSIFICATION:
            return self.label_comparison.evaluate()
        evaluation = evaluate_extraction(self.gold, self.predicted, self.schema)
        if self.task == Task.EXTRACTION:
            return evaluation
        gold_labels: list[dict[Hashable, str]] = [
            {relation.id: relation.label or "" for relation in document.relations} for document in self.gold
        ]
        predicted_labels: list[dict[Hashable, str]] = [
            {line.id: line.label or "" for line in iter_official_lines(document)} for document in self.predicted
        ]
        label_evaluation = evaluate_labels(gold_labels, predicted_labels)
        counts = {**evaluation.counts, **label_evaluation.counts, **count_pairs(gold_labels, predicted_labels)}
        return Evaluation(counts, label_evaluation.no_relation)

    def summarize(self) -> dict[str, Any]:
        """Return this set's entry in `scores.json`, or the content of `cv.json`."""
        summary = summarize_evaluation(self.evaluation)
        summary["intervals"] = compute_intervals(self.evaluation)
        if self.members.by_member:
            member_scores = self.label_comparison.compute_official_f1(self.members.by_member)
            summary["members_official_f1"] = summarize_distribution(member_scores)
        if self.members.folds:
            summary["folds_accuracy"] = summarize_distribution(self.compute_fold_accuracies())
        return summary

    def compute_fold_accuracies(self) -> np.ndarray:
        return self.label_comparison.compute_group_accuracies(self.members.folds)


def align_documents(gold: Sequence[Document], predicted: Sequence[Document]) -> list[Document]:
    """Return `predicted`, such as the output of several folds, in the order of `gold`.

    Documents with the same id and text keep their relative order.
    """
    queues: defaultdict[tuple[str, str], deque[Document]] = defaultdict(deque)
    for document in predicted:
        queues[document.id, document.text].append(document)
    return [queues[document.id, document.text].popleft() for document in gold]
