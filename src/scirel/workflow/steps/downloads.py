"""The inputs of the targets `fetch` and `fetch_all`."""

from scirel.workflow.corpus_plan import LINGUISTIC_SOURCES
from scirel.workflow.plan import Plan


def list_main_downloads(plan: Plan) -> list[str]:
    """Return the downloads that the default target needs."""
    paths = [*plan.pair_dataset.files, *([plan.paths.anthology] if plan.corpus.config.anthology else [])]
    return [path for path in paths if path not in plan.user_input_paths]


def list_all_downloads(plan: Plan) -> list[str]:
    """Return the downloads that any recipe needs."""
    encoders = {plan.get_asset_paths(recipe).get("encoder") for recipe in plan.registry.recipes.values()}
    paths = list_main_downloads(plan)
    paths += [path for dataset in plan.datasets.values() for path in dataset.files]
    paths += map(plan.corpus.get_linguistic_resource, LINGUISTIC_SOURCES)
    paths += sorted(filter(None, encoders))
    return [path for path in dict.fromkeys(paths) if path not in plan.user_input_paths]
