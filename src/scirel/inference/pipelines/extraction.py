"""Annotating documents with an extractor. The members are averaged for the terms, and then for each pair of those."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import batched, groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from scirel.config.recipes import ExtractorRecipe
from scirel.core.document import Document
from scirel.core.schema import Schema
from scirel.inference.assets import Assets
from scirel.inference.backends.base import ExtractorBackend
from scirel.inference.backends.registry import get_runtime
from scirel.inference.batching import batch_by_length
from scirel.inference.candidates import enumerate_pairs
from scirel.inference.crops import PAIR_PRUNING_THRESHOLD, build_crop_batches
from scirel.inference.decoding import PassagePrediction, decode_relations, decode_terms, merge_predictions
from scirel.inference.labels import LabelVocabulary
from scirel.inference.passage_batch import PairIndices, PassageBatch
from scirel.inference.passages import Passage, PassageEncoder
from scirel.inference.thresholds import Thresholds, apply_thresholds

COARSE_WEIGHT = 0.25  # of the coarse probabilities, in those of a rescored pair
PASSAGES_PER_CHUNK = 1024
CPU_SUBWORDS_PER_BATCH = 1024
CUDA_SUBWORDS_PER_BATCH = 16384


class _Entry(NamedTuple):
    """Each document has one entry without a passage, so that an empty one is output too, and one for each passage."""

    document_index: int
    document: Document
    passage: Passage | None


class ExtractionPipeline:
    def __init__(self, recipe: ExtractorRecipe, schema: Schema, backend: ExtractorBackend[Any, Any]) -> None:
        self.recipe = recipe
        self.labels = LabelVocabulary(schema)
        self.backend = backend
        self.passage_encoder = PassageEncoder(backend.subwords, recipe.longest_term, recipe.neighbours)

    def extract(
        self,
        documents: Iterable[Document],
        thresholds: Thresholds,
        keep_terms: bool = False,
        min_relation_score: float | None = None,
    ) -> Iterator[Document]:
        """Yield the output of `predict` under `thresholds`. `min_relation_score` overrides that for relations."""
        keep_terms = keep_terms or not self.recipe.finds_terms
        min_term_score = 0 if keep_terms else thresholds.term
        if min_relation_score is None:
            min_relation_score = thresholds.given_terms if keep_terms else thresholds.relation
        for document in self.predict(documents, keep_terms):
            yield apply_thresholds(document, min_term_score, min_relation_score, self.recipe.one_relation_a_term)

    def predict(self, documents: Iterable[Document], keep_terms: bool) -> Iterator[Document]:
        """Yield `documents` with every annotation that any threshold could keep.

        With `keep_terms`, only relations are predicted. Memory does not grow with a document's length.
        """
        results = self._iter_predictions(documents, keep_terms)
        for _, document_results in groupby(results, key=lambda result: result[0].document_index):
            first_entry, _ = next(document_results)
            predictions = [prediction for _, prediction in document_results if prediction and prediction.terms]  # noqa: B031
            yield merge_predictions(first_entry.document, predictions, self.labels, keep_terms)

    def _iter_entries(self, documents: Iterable[Document], keep_terms: bool) -> Iterator[_Entry]:
        for index, document in enumerate(documents):
            yield _Entry(index, document, None)
            for passage in self.passage_encoder.iter_passages(document if keep_terms else replace(document, terms=())):
                if len(passage.terms) > 1 or not keep_terms:
                    yield _Entry(index, document, passage)

    def _iter_predictions(
        self, documents: Iterable[Document], keep_terms: bool
    ) -> Iterator[tuple[_Entry, PassagePrediction | None]]:
        for entries in batched(self._iter_entries(documents, keep_terms), PASSAGES_PER_CHUNK, strict=False):
            predictions = iter(self._predict_chunk([entry.passage for entry in entries if entry.passage], keep_terms))
            for entry in entries:
                yield entry, next(predictions) if entry.passage else None

    def _predict_chunk(self, passages: list[Passage], keep_terms: bool) -> list[PassagePrediction]:
        def predict_indices(indices: list[int]) -> dict[int, PassagePrediction]:
            predictions = self._predict_batch([passages[index] for index in indices], keep_terms)
            return dict(zip(indices, predictions, strict=True))

        subwords_per_batch = CUDA_SUBWORDS_PER_BATCH if self.backend.device_type == "cuda" else CPU_SUBWORDS_PER_BATCH
        index_batches = batch_by_length([len(passage.input_ids) for passage in passages], subwords_per_batch)
        predictions_by_index: dict[int, PassagePrediction] = {}
        for batch_predictions in self.backend.map_batches(predict_indices, index_batches):
            predictions_by_index |= batch_predictions
        return [predictions_by_index[index] for index in range(len(passages))]

    def _predict_batch(self, passages: list[Passage], keep_terms: bool) -> list[PassagePrediction]:
        batch = PassageBatch(passages, self.backend.subwords.padding_id)
        encoding = self.backend.encode(batch.input_ids, batch.attention_mask)
        if keep_terms:  # of several terms with the same words, the first is used
            terms_by_passage = [dict(reversed(passage.terms)) for passage in passages]
        else:
            type_probabilities = batch.split_by_passage(self.backend.score_spans(encoding, batch.locate_candidates()))
            terms_by_passage = [
                decode_terms(passage, probabilities, self.labels)
                for passage, probabilities in zip(passages, type_probabilities, strict=True)
            ]
        pairs_by_passage = [enumerate_pairs(terms) for terms in terms_by_passage]
        pair_indices = batch.locate_pairs(pairs_by_passage, [list(terms) for terms in terms_by_passage])
        label_probabilities = self._score_pairs(encoding, pair_indices)

        predictions = []
        start = 0
        for terms, pairs in zip(terms_by_passage, pairs_by_passage, strict=True):
            probabilities = label_probabilities[start : start + len(pairs)]
            relations = decode_relations(terms, pairs, probabilities, self.labels, keep_terms)
            predictions.append(PassagePrediction(list(terms.values()), relations))
            start += len(pairs)
        return predictions

    def _score_pairs(self, encoding: object, pairs: PairIndices) -> np.ndarray:
        """Return [pairs, labels]. Only those of `pairs` that the coarse scores do not rule out are rescored."""
        if not len(pairs.rows):
            return np.empty((0, len(self.labels.labels)))
        probabilities, pair_state = self.backend.score_pairs(encoding, pairs.rows)
        indices = np.flatnonzero(probabilities[:, 0] < PAIR_PRUNING_THRESHOLD)
        if len(indices):
            crops = build_crop_batches(pairs.select_pairs(indices), self.recipe, self.backend.device_type)
            rescored = self.backend.rescore_pairs(encoding, pair_state, indices, crops)
            probabilities[indices] = COARSE_WEIGHT * probabilities[indices] + (1 - COARSE_WEIGHT) * rescored
        return probabilities


def load_extraction_pipeline(
    recipe: ExtractorRecipe, schema: Schema, assets: Assets, member_directories: Sequence[Path], device: str
) -> ExtractionPipeline:
    backend = get_runtime().load_extractor(recipe, schema, assets, member_directories, device)
    return ExtractionPipeline(recipe, schema, backend)
