"""The schema of the workflow's config. docs/configuration.md explains each key."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
)

from scirel.config.base import Settings
from scirel.core.schema import Direction


def _check_path_exists(path: str) -> str:
    expanded_path = Path(path).expanduser()
    if not expanded_path.exists():
        raise ValueError(f"{path} does not exist.")
    return str(expanded_path)


def _check_is_directory(path: str) -> str:
    if not Path(path).is_dir():
        raise ValueError(f"{path} is not a directory.")
    return path


def _check_output_directory(path: str) -> str:
    if not path or set("{}<>") & set(path):
        raise ValueError("must name a directory with no braces or angle brackets, which Snakemake expands.")
    return str(Path(path).expanduser())


def _check_pdf_selection(selection: str) -> str:
    is_year = selection.isdigit() and 1965 <= int(selection) <= 2022
    if selection not in ("pinned", "none") and not is_year:
        raise ValueError(f"must be `pinned`, `none` or a last year from 1965 to 2022, not {selection!r}.")
    return selection


def _wrap_string_in_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _convert_boolean_to_label(value: Any) -> Any:
    """YAML reads the label `false` as a boolean."""
    return str(value).lower() if isinstance(value, bool) else value


OneOrMany = BeforeValidator(_wrap_string_in_list)
ExistingPath = Annotated[str, AfterValidator(_check_path_exists)]
ExistingPaths = Annotated[list[ExistingPath], OneOrMany]
Directory = Annotated[ExistingPath, AfterValidator(_check_is_directory)]
Directories = Annotated[list[Directory], OneOrMany]
OutputDirectory = Annotated[str, AfterValidator(_check_output_directory)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$")]
Label = Annotated[str, BeforeValidator(_convert_boolean_to_label)]


class DatasetConfig(Settings):
    train: Annotated[ExistingPaths, Field(min_length=1)]
    dev: ExistingPaths = []
    test: ExistingPaths = []
    direction: Direction | None = None
    no_relation: Label | None = None
    symmetric: Annotated[list[str], OneOrMany] | None = None
    skip_bad: bool = False


class CorpusConfig(Settings):
    anthology: bool = True
    anthology_pdfs: Annotated[str, AfterValidator(_check_pdf_selection)] = "pinned"
    pdf_dirs: Directories = []
    text_dirs: Directories = []
    vectors: ExistingPath | None = None
    engine: Literal["pdfminer", "pdfium"] = "pdfminer"
    shards: Annotated[int, Field(ge=1, le=1000)] = 16
    pdf_seconds: PositiveFloat = 120.0
    pdf_memory_mb: Annotated[int, Field(ge=200)] = 1500


class Word2VecConfig(Settings):
    dimensions: PositiveInt = 50
    window: PositiveInt = 10
    negative: PositiveInt = 10
    sample: NonNegativeFloat = 0.001
    min_count: PositiveInt = 5
    epochs: PositiveInt = 5
    threads: PositiveInt = 1


class EmbeddingConfig(Settings):
    """A named set of word vectors: trained on the corpus with these overrides, or imported from `file`."""

    dimensions: PositiveInt | None = None
    raw_text: bool = False
    first_year: PositiveInt | None = None
    extra_text_dirs: Directories = []
    file: ExistingPath | None = None


class LinguisticsConfig(Settings):
    wordnet: ExistingPath | None = None
    tagger: ExistingPath | None = None
    general_vectors: ExistingPath | None = None


class SearchConfig(Settings):
    base: str = "paper"
    samples: PositiveInt = 90
    folds: Annotated[int, Field(ge=2)] = 3
    space: dict[str, Any] | None = None


class ReportConfig(Settings):
    recipe: str = "paper"
    compare: Annotated[list[str], OneOrMany] = []
    tables: Annotated[list[str], OneOrMany] = []


class GraphConfig(Settings):
    recipe: str = "extract"
    shards: Annotated[int, Field(ge=1, le=1000)] = 16
    captions: bool = False


class Config(Settings):
    mirror: Directory | None = None
    results: OutputDirectory = "results"
    resources: OutputDirectory = "resources"
    members: PositiveInt | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    seed: Annotated[NonNegativeInt, Field(lt=2**32)] = 0
    lowercase: bool = True
    sample: bool = False
    dataset: DatasetConfig | None = None
    papers: Directories = []
    graph: GraphConfig = Field(default_factory=GraphConfig)
    corpus: CorpusConfig = Field(default_factory=CorpusConfig)
    word2vec: Word2VecConfig = Field(default_factory=Word2VecConfig)
    embeddings: dict[Name, EmbeddingConfig] = {}
    linguistics: LinguisticsConfig = Field(default_factory=LinguisticsConfig)
    recipes: dict[Name, dict[str, Any]] = {}
    search: SearchConfig = Field(default_factory=SearchConfig)
    report: ReportConfig = Field(default_factory=ReportConfig)
