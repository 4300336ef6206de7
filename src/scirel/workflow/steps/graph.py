"""Planning the jobs from the user's papers to the graph."""

from scirel.core.errors import ScirelError
from scirel.pdf.ocr import has_tesseract
from scirel.workflow.plan import Plan
from scirel.workflow.steps.job_spec import JobSpec

PAPERS_PER_MINUTE = 10  # on a slow core, with a small model


def get_graph_model(plan: Plan) -> str:
    return plan.paths.model.format(recipe=plan.config.graph.recipe)


def get_annotated_shards(plan: Plan) -> list[str]:
    return [plan.paths.paper_annotations.format(shard=shard) for shard in range(plan.config.graph.shards)]


def describe_read_papers(plan: Plan, shard: str) -> JobSpec:
    settings = plan.config.graph.model_dump(include={"shards", "captions"})
    settings |= plan.config.corpus.model_dump(include={"pdf_seconds", "pdf_memory_mb"})
    settings["has_tesseract"] = has_tesseract()  # so that installing it reads the scans again
    return JobSpec(
        settings,
        memory_mb=plan.config.corpus.pdf_memory_mb + 500,
        runtime_minutes=2 * _estimate_shard_minutes(plan, shard),
        tracked_files=[(f"{paper.name} {paper.path}", paper.path) for paper in plan.papers_by_shard[int(shard)]],
    )


def describe_extract_papers(plan: Plan, shard: str) -> JobSpec:
    name = plan.config.graph.recipe
    if name not in plan.extractors or not plan.extractors[name].finds_terms:
        raise ScirelError(f"graph.recipe: `{name}` finds no terms. Name an extractor, such as `extract`.")
    runtime_minutes = 10 * _estimate_shard_minutes(plan, shard)
    return JobSpec(memory_mb=4000, runtime_minutes=runtime_minutes, families=[plan.extractors[name].family])


def describe_build_graph(plan: Plan) -> JobSpec:
    paper_count = sum(map(len, plan.papers_by_shard))
    settings = {"skipped_files": plan.paper_listing.format_skipped_counts()}
    return JobSpec(settings, memory_mb=2000 + paper_count // 3, runtime_minutes=10 + paper_count // 500)


def _estimate_shard_minutes(plan: Plan, shard: str) -> int:
    return 30 + len(plan.papers_by_shard[int(shard)]) // PAPERS_PER_MINUTE
