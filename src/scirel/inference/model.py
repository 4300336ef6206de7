"""A saved model, as `scirel.load` returns it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import batched
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from scirel.config.recipes import ExtractorRecipe, parse_recipe
from scirel.core.document import Document
from scirel.core.errors import ScirelError
from scirel.core.files import StrPath
from scirel.core.pair import Pair, iter_pairs
from scirel.formats.gazetteer import Gazetteer
from scirel.formats.rows import read_rows
from scirel.formats.validation import raise_on_invalid_rows
from scirel.inference.assets import Assets
from scirel.inference.ensembling import combine_member_scores
from scirel.inference.errors import summarize_exception
from scirel.inference.manifest import SavedPart, read_manifest, resolve_model_path
from scirel.inference.pipelines.classification import (
    PAIRS_PER_CHUNK,
    PairPredictor,
    load_classification_pipeline,
    predict_scores,
)
from scirel.inference.thresholds import Thresholds

if TYPE_CHECKING:
    from scirel.inference.pipelines.extraction import ExtractionPipeline

PairInput = str | Mapping[str, Any]
TextInput = str | Document

PROBE_PAIR = Pair("A parser for alignment.", (2, 8), (13, 22))
SCORE_DECIMALS = 6


class Prediction(NamedTuple):
    label: str
    scores: dict[str, float]


class Model:
    """Either an extractor, for `extract` and `pipe`, or a pair classifier, for `predict`."""

    def __init__(self, directory: StrPath, device: str = "cpu") -> None:
        manifest = read_manifest(Path(directory))
        self.schema = manifest.task
        self.thresholds = manifest.thresholds or Thresholds()
        self._directory = directory
        self._part_weights = [part.weight for part in manifest.parts]
        self._classifiers: list[PairPredictor] = []
        self._extractor: ExtractionPipeline | None = None
        try:
            for part in manifest.parts:
                self._load_part(Path(directory), part, device)
        except ScirelError:
            raise
        except Exception as error:  # files with the expected names may have any content
            cause = summarize_exception(error)
            raise ScirelError(f"{directory}: cannot be loaded on {device}, or is damaged ({cause}).") from error

    def _load_part(self, directory: Path, part: SavedPart, device: str) -> None:
        """Load `part` and run it once, so that a damaged model fails here."""
        recipe = parse_recipe(part.recipe, f"{directory}: recipe")
        asset_paths = {name: resolve_model_path(directory, path) for name, path in part.assets.items()}
        assets = Assets(asset_paths, is_saved=True)
        member_directories = [resolve_model_path(directory, member) for member in part.members]
        if isinstance(recipe, ExtractorRecipe):
            from scirel.inference.pipelines.extraction import load_extraction_pipeline

            self._extractor = load_extraction_pipeline(recipe, self.schema, assets, member_directories, device)
            list(self._extractor.predict([Document("", PROBE_PAIR.text)], keep_terms=False))
        else:
            classifier = load_classification_pipeline(recipe, self.schema, assets, member_directories, device)
            predict_scores(classifier, self.schema, [PROBE_PAIR])
            self._classifiers.append(classifier)

    @property
    def labels(self) -> list[str]:
        return self.schema.relations if self._extractor else self.schema.labels

    @overload
    def extract(  # type: ignore[overload-overlap]
        self,
        texts: TextInput,
        *,
        keep_terms: bool = ...,
        terms: Iterable[str] | None = ...,
        threshold: float | None = ...,
    ) -> Document: ...
    @overload
    def extract(
        self,
        texts: Iterable[TextInput],
        *,
        keep_terms: bool = ...,
        terms: Iterable[str] | None = ...,
        threshold: float | None = ...,
    ) -> list[Document]: ...
    def extract(
        self,
        texts: TextInput | Iterable[TextInput],
        *,
        keep_terms: bool = False,
        terms: Iterable[str] | None = None,
        threshold: float | None = None,
    ) -> Document | list[Document]:
        """Find the terms and relations in `texts`: one string or document, or many, in order.

        With `keep_terms`, the documents' terms are used. With `terms`, the occurrences of those names are.
        `threshold` overrides the model's minimum score for a relation.
        """
        documents = _iter_documents([texts] if isinstance(texts, str | Document) else texts)
        if terms is not None:
            documents = map(Gazetteer([terms] if isinstance(terms, str) else terms).annotate, documents)
        predicted = list(self.pipe(documents, keep_terms or terms is not None, threshold))
        return predicted[0] if isinstance(texts, str | Document) else predicted

    def pipe(
        self, texts: Iterable[TextInput], keep_terms: bool = False, threshold: float | None = None
    ) -> Iterator[Document]:
        """Apply `extract` lazily to any number of `texts`."""
        directory = self._directory
        if not self._extractor:
            raise ScirelError(f"{directory}: labels pairs of marked terms. Use `predict`, or the `extract` recipe.")
        if not keep_terms and not self._extractor.recipe.finds_terms:
            raise ScirelError(f"{directory}: finds no terms. Give them with `--keep-terms` or `--terms`.")
        if threshold is not None and not 0 <= threshold <= 1:
            raise ScirelError(f"the threshold is a probability from 0 to 1, not {threshold}.")
        return self._extractor.extract(_iter_documents(texts), self.thresholds, keep_terms, threshold)

    @overload
    def predict(self, inputs: PairInput) -> Prediction: ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, inputs: Iterable[PairInput]) -> list[Prediction]: ...
    def predict(self, inputs: PairInput | Iterable[PairInput]) -> Prediction | list[Prediction]:
        """Label `inputs`: one marked sentence or row (a dictionary), many of those in order, or a pandas DataFrame."""
        if isinstance(inputs, str | Mapping):
            return self.predict([inputs])[0]
        records = inputs.to_dict("records") if hasattr(inputs, "columns") and hasattr(inputs, "to_dict") else inputs
        rows = (
            (f"input {number}", record if isinstance(record, Mapping) else {"text": record})
            for number, record in enumerate(records, 1)
        )
        pairs = iter_pairs(raise_on_invalid_rows(read_rows(rows)))
        return [prediction for _, prediction in self.predict_pairs(pairs)]

    def predict_pairs(self, pairs: Iterable[Pair]) -> Iterator[tuple[Pair, Prediction]]:
        """Label any number of `pairs` in constant memory."""
        if self._extractor:
            raise ScirelError(f"{self._directory}: is an extractor. Use `extract`; `--keep-terms` keeps marked terms.")
        for chunk in batched(pairs, PAIRS_PER_CHUNK, strict=False):
            scores_by_part = [predict_scores(classifier, self.schema, chunk) for classifier in self._classifiers]
            for pair, scores in zip(chunk, combine_member_scores(scores_by_part, self._part_weights), strict=True):
                scores_by_label = dict(zip(self.labels, scores.round(SCORE_DECIMALS).tolist(), strict=True))
                yield pair, Prediction(self.labels[scores.argmax()], scores_by_label)


def _iter_documents(texts: Iterable[TextInput]) -> Iterator[Document]:
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str | Document):
            raise ScirelError(f"input {number}: expected a text, and found {type(text).__name__}.")
        yield Document(str(number), text) if isinstance(text, str) else text
