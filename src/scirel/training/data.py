"""The documents that one member is trained with."""

from collections.abc import Sequence
from dataclasses import dataclass

from scirel.core.document import Document


@dataclass(frozen=True)
class TrainingData:
    train: Sequence[Document]
    dev: Sequence[Document] = ()  # if empty, a recipe that needs a dev set splits one from `train`
    intermediate: Sequence[Document] = ()  # trained on before `train`
    # Only an extractor reads these. `prepare_extractor_data` appends them to `train` and to `intermediate`.
    extra: Sequence[Document] = ()
    teacher_labels: Sequence[Document] = ()
