"""The jobs that write a recipe's scores, as JSON and as text."""

from scirel.core.files import read_json, write_json, write_lines
from scirel.core.schema import Schema
from scirel.evaluation.classification import MemberPredictions
from scirel.evaluation.prediction_set import PredictionSet, Task, align_documents
from scirel.formats.documents import load_document_files, load_documents
from scirel.reporting.recipe_summary import format_recipe_summary
from scirel.workflow.jobs.context import JobContext
from scirel.workflow.jobs.prediction_files import PredictionFiles


def load_prediction_set(files: PredictionFiles) -> PredictionSet:
    gold = load_documents(files["gold"])
    predicted = align_documents(gold, load_document_files(files["predicted"]))
    members = MemberPredictions.load(files["members"]) if files["members"] else MemberPredictions()
    return PredictionSet(Task(files["task"]), Schema.load(files["schema"]), gold, predicted, members)


def score(job: JobContext) -> None:
    """Write `cv.json`, which is one summary, or `scores.json`, which has a summary for each test set."""
    if "cross_validation" in job.settings:
        scores = load_prediction_set(job.settings["cross_validation"]).summarize()
    else:
        scores = {name: load_prediction_set(files).summarize() for name, files in job.settings["test_sets"].items()}
    write_json(job.get_output("scores"), scores)


def summarise(job: JobContext) -> None:
    scores = read_json(job.get_input("scores"))
    fold_count = job.settings["folds"]
    lines = format_recipe_summary(
        scores_by_set={f"{fold_count}-fold cross-validation": scores} if fold_count else scores,
        schema=Schema.load(job.get_input("schema")),
        metadata=job.settings["metadata"],
        vector_summaries=[read_json(path) for path in job.inputs["vectors"]],
        threshold_records=[read_json(path) for path in job.inputs["thresholds"]],
    )
    write_lines(job.get_output("text"), lines)
