"""Planning the jobs from annotated files to documents and their schema, and naming those for later jobs."""

from pathlib import Path

from scirel.core.errors import ScirelError
from scirel.core.files import get_total_size
from scirel.datasets.spec import Subset
from scirel.workflow.paths import PAIR_DATA
from scirel.workflow.plan import Plan
from scirel.workflow.steps.job_spec import JobSpec, get_dotted_name

MEMORY_BYTES_PER_FILE_BYTE = 70  # measured in training, on a table of short sentences
COMPRESSION_RATIOS = {".xlsx": 10}


def estimate_data_memory_mb(plan: Plan) -> int:
    """Estimate the memory that the user's dataset adds to a job."""
    paths = [Path(path) for path in plan.pair_dataset.files if path in plan.user_input_paths]
    size_bytes = sum(COMPRESSION_RATIOS.get(path.suffix.lower(), 1) * get_total_size(path) for path in paths)
    return MEMORY_BYTES_PER_FILE_BYTE * size_bytes // 2**20


def _get_subset(plan: Plan, data: str, name: str, split: str) -> Subset:
    dataset = plan.datasets[data]
    if name not in dataset.get_subsets(split):
        raise ScirelError(f"{dataset.title} has no {split} set `{name}`.")
    return dataset.get_subsets(split)[name]


def get_subset_files(plan: Plan, set: str, split: str, data: str = PAIR_DATA) -> list[str]:
    return list(_get_subset(plan, data, set, split).files)


def get_split_documents(plan: Plan, data: str, split: str) -> list[str]:
    subset_names = plan.datasets[data].get_subsets(split)
    return [plan.paths.documents.format(data=data, set=name, split=split) for name in subset_names]


def get_training_subsets(plan: Plan, data: str = PAIR_DATA) -> list[str]:
    return get_split_documents(plan, data, "train")


def get_schema(plan: Plan, recipe: str) -> str:
    data = plan.get_data_name(recipe)
    return plan.paths.pair_schema if data == PAIR_DATA else plan.paths.document_schema.format(data=data)


def get_training_documents(plan: Plan, recipe: str) -> str:
    return plan.paths.documents.format(
        data=plan.get_data_name(recipe), set=plan.get_training_set(recipe), split="train"
    )


def get_evaluation_split(plan: Plan, recipe: str, set: str) -> str:
    """Return `test` if the dataset of `recipe` has a test subset named `set`, and otherwise `dev`."""
    return "test" if set in plan.get_dataset(recipe).get_subsets("test") else "dev"


def get_evaluation_documents(plan: Plan, recipe: str, set: str) -> str:
    split = get_evaluation_split(plan, recipe, set)
    return plan.paths.documents.format(data=plan.get_data_name(recipe), set=set, split=split)


def describe_parse_documents(plan: Plan, set: str, split: str, data: str = PAIR_DATA) -> JobSpec:
    dataset = plan.datasets[data]
    subset = _get_subset(plan, data, set, split)
    settings = {
        "reader": get_dotted_name(subset.reader),
        "labels": dataset.labels,
        "checksums": [dataset.sources[path].checksum if path in dataset.sources else None for path in subset.files],
        "skip_bad": dataset.skip_bad,
        "is_extraction": data != PAIR_DATA,
        "lists_all_relations": subset.lists_all_relations,
    }
    return JobSpec(settings, 1500 + estimate_data_memory_mb(plan), entry_points=[get_dotted_name(subset.reader)])


def describe_merge_documents(plan: Plan, data: str = PAIR_DATA) -> JobSpec:
    dataset = plan.datasets[data]
    direction = dataset.direction
    if data != PAIR_DATA and direction != "none":
        direction = "predict"  # an extractor is never given a direction
    settings = {"direction": direction, "no_relation": dataset.no_relation, "symmetric": dataset.symmetric}
    return JobSpec(settings, 1000 + estimate_data_memory_mb(plan))
