"""`scirel score`: scoring a file of predictions against a key."""

import logging
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from scirel.core.document import Document
from scirel.core.errors import ScirelError
from scirel.core.files import StrPath
from scirel.core.pair import iter_pairs
from scirel.evaluation.evaluation import METRICS, Evaluation, Level
from scirel.evaluation.score_documents import score_documents
from scirel.evaluation.summary import summarize_evaluation
from scirel.evaluation.task7 import LabelsById, count_pairs, evaluate_labels
from scirel.formats.label_entries import LabelEntry, match_label_entries
from scirel.formats.label_files import ANY_LABEL, read_label_entries
from scirel.formats.readers import DocumentReader
from scirel.formats.registry import ReadMode, contains_documents
from scirel.formats.text import InputFile, open_input
from scirel.formats.validation import raise_on_invalid_rows

log = logging.getLogger(__name__)


def score_files(
    predictions_path: StrPath, key_path: StrPath, no_relation: str | None = None, allow_any_label: bool = False
) -> dict[str, Any]:
    """Return the JSON of `scirel score`. `allow_any_label` permits labels other than Task 7's in its line format."""
    with _open_file_or_directory(predictions_path) as predictions_file, _open_file_or_directory(key_path) as key_file:
        if contains_documents(predictions_file):
            # In this mode, a file with both gold and predicted annotations gives the predicted ones.
            predicted_documents = _read_documents(predictions_file, ReadMode.TEXT)
            return score_documents(predicted_documents, _read_documents(key_file), predictions_path)
        if contains_documents(key_file):
            key_entries = [
                LabelEntry(pair.location, pair.label, pair.id) for pair in iter_pairs(_read_documents(key_file))
            ]
        else:
            key_entries = read_label_entries(key_file, is_key=True, allow_any_label=allow_any_label)
        predicted_entries = read_label_entries(predictions_file, is_key=False, allow_any_label=allow_any_label)
    gold, predicted = match_label_entries(key_entries, predicted_entries)
    if not gold:
        raise ScirelError(f"{key_path}: holds no labels.")
    if predicted and gold.keys().isdisjoint(predicted):
        raise ScirelError(f"{predictions_path}: has none of the ids or sentences of {key_path}.")
    if gold.keys() != predicted.keys():
        log.warning(
            "%s: lacks %d pairs of the key, and has %d that are not in it.",
            predictions_path,
            len(gold.keys() - predicted.keys()),
            len(predicted.keys() - gold.keys()),
        )
    return _score_labels(gold, predicted, no_relation)


def _score_labels(gold: LabelsById, predicted: LabelsById, no_relation: str | None) -> dict[str, Any]:
    """Add subtask 2's metrics if the ids are Task 7's, and `predicted` has other pairs than `gold` or no labels."""
    has_task7_ids = all(isinstance(pair_id, str) and pair_id.startswith("(") for pair_id in gold)
    if has_task7_ids and set(predicted.values()) == {ANY_LABEL}:
        label_scores = {name: None for name, metric in METRICS.items() if metric.level == Level.LABEL}
        return label_scores | {"classes": {}} | summarize_evaluation(Evaluation(count_pairs([gold], [predicted])))
    summary = summarize_evaluation(evaluate_labels([gold], [predicted], no_relation))
    if has_task7_ids and gold.keys() != predicted.keys():
        summary |= summarize_evaluation(Evaluation(count_pairs([gold], [predicted])))
    return summary


def _open_file_or_directory(path: StrPath) -> AbstractContextManager[InputFile]:
    return nullcontext(InputFile(Path(path))) if Path(path).is_dir() else open_input(path)


def _read_documents(input_file: InputFile, mode: ReadMode = ReadMode.ANNOTATED) -> list[Document]:
    return raise_on_invalid_rows(DocumentReader(mode).read_input(input_file))
