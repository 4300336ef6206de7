"""The files of one recipe's predictions on one set, as planning passes them to a job."""

from typing import TypedDict


class PredictionFiles(TypedDict):
    task: str  # a value of `scirel.evaluation.prediction_set.Task`
    schema: str
    gold: str
    predicted: list[str]  # one file of documents, or one for each fold
    members: str | None  # a classifier's `MemberPredictions`
