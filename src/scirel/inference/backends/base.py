"""The interfaces that a runtime implements. Arrays cross them in NumPy, and any other value is opaque."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from scirel.config.recipes import CnnRecipe, EncoderRecipe, ExtractorRecipe
from scirel.core.schema import Schema
from scirel.inference.assets import Assets

if TYPE_CHECKING:  # a job imports the modules of one family only
    from scirel.inference.cnn_inputs import CnnBatch
    from scirel.inference.crops import CropBatch
    from scirel.inference.marking import MarkedBatch
    from scirel.inference.tokenization import SubwordTokenizer
    from scirel.inference.vocabulary import Vocabulary


class ClassifierBackend[Batch](Protocol):
    """Runs all members of one classifier recipe."""

    def score_pairs(self, batches: Sequence[Batch]) -> np.ndarray:
        """Return [members, examples, labels], with the examples of each of `batches` in turn."""


class CnnBackend(Protocol):
    """A `ClassifierBackend` with the vocabulary of each member."""

    vocabularies: Sequence[Vocabulary]

    def score_pairs(self, batches: Sequence[CnnBatch]) -> np.ndarray: ...


class EncoderBackend(Protocol):
    """A `ClassifierBackend` with its encoder's tokenizer."""

    subwords: SubwordTokenizer

    def score_pairs(self, batches: Sequence[MarkedBatch]) -> np.ndarray: ...


class ExtractorBackend[Encoding, PairState](Protocol):
    """Runs all members of one extractor recipe. Probabilities are their mean, and class 0 means none.

    Rows are those of a `PassageBatch`. The scoring methods are called only within `map_batches`.
    """

    subwords: SubwordTokenizer
    device_type: str  # `cpu` or `cuda`

    def map_batches[Batch, Result](self, function: Callable[[Batch], Result], batches: Sequence[Batch]) -> list[Result]:
        """Apply `function` to each of `batches`, possibly on several threads."""

    def encode(self, input_ids: np.ndarray, attention_mask: np.ndarray) -> Encoding:
        """Run the encoder on `input_ids`, of shape [passages, subwords]."""

    def score_spans(self, encoding: Encoding, span_rows: np.ndarray) -> np.ndarray:
        """Return the type probabilities of `span_rows`, which has the first and the last row of each span."""

    def score_pairs(self, encoding: Encoding, pair_rows: np.ndarray) -> tuple[np.ndarray, PairState]:
        """Return the coarse label probabilities of `pair_rows` (`PairIndices.rows`), and a state for rescoring."""

    def rescore_pairs(
        self, encoding: Encoding, pair_state: PairState, indices: np.ndarray, crops: Sequence[CropBatch]
    ) -> np.ndarray:
        """Return the pair layers' label probabilities for the pairs at `indices`, from their `crops`."""


class Runtime(Protocol):
    """Loads the members in `member_directories` onto `device`, as a backend."""

    def set_thread_count(self, count: int) -> None: ...

    def load_cnn(
        self, recipe: CnnRecipe, schema: Schema, assets: Assets, member_directories: Sequence[Path], device: str
    ) -> CnnBackend: ...

    def load_encoder(
        self, recipe: EncoderRecipe, schema: Schema, assets: Assets, member_directories: Sequence[Path], device: str
    ) -> EncoderBackend: ...

    def load_extractor(
        self, recipe: ExtractorRecipe, schema: Schema, assets: Assets, member_directories: Sequence[Path], device: str
    ) -> ExtractorBackend[Any, Any]: ...
