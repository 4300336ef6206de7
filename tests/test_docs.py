"""The docs' numbers match results/reference, their examples are valid, and their links resolve."""

import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
import yaml
from support import ROOT

from scirel.cli.main import build_parser
from scirel.config.schema import Config
from scirel.evaluation.score_files import score_files
from scirel.formats.readers import read_labeled_documents
from scirel.workflow.plan import Plan

REFERENCE_DIRECTORY = ROOT / "results/reference"
PAGES = sorted(
    path.relative_to(ROOT).as_posix()
    for pattern in ("*.md", "docs/*.md", "results/README.md", "sample/README.md")
    for path in ROOT.glob(pattern)
)
PROFILE_PAGE = "docs/cluster.md"  # its YAML blocks are Snakemake profiles, not configs
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
NUMERIC_CELL = re.compile(r"(?:[-+\d.±()/ ]|to)+")
EXTRACTION_METRICS = ("term_f1", "relation_f1", "strict_relation_f1")
PAGE_BY_TABLE = {
    "choices": "docs/results.md",
    **dict.fromkeys(["models", "ablation", "submissions", "variants"], "docs/experiments.md"),
    **dict.fromkeys(["extraction", "encoders", "students", "fast", "ideas", "subtask2"], "docs/ideas.md"),
}


def read_page(page):
    return (ROOT / page).read_text()


def read_reference_json(name):
    return json.loads((REFERENCE_DIRECTORY / name).read_text())


def read_reference_table(name):
    return pd.read_csv(REFERENCE_DIRECTORY / f"tables/{name}.tsv", sep="\t", dtype={"set": str})


def parse_tables(page):
    """Return each Markdown table of `page` as its body rows, each a list of cells."""
    tables = []
    for block in re.findall(r"(?:^\|.*\n)+", read_page(page), re.MULTILINE):
        body_lines = block.splitlines()[2:]
        tables.append([[cell.strip() for cell in line.split("|")[1:-1]] for line in body_lines])
    return tables


def parse_numbers(cells):
    """Return the numbers of those `cells` that hold only scores, deviations or intervals."""
    ascii_cells = [cell.replace("−", "-") for cell in cells]
    return [float(number) for cell in ascii_cells if NUMERIC_CELL.fullmatch(cell) for number in NUMBER.findall(cell)]


def round_scores(scores):
    return [round(float(score), 1) for score in scores if pd.notna(score)]


def find_recipe_numbers(page, recipe):
    """Return the numbers of each table row of `page` that has any, and whose first code span is `recipe`."""
    rows = [row for table in parse_tables(page) for row in table if parse_numbers(row)]
    return [parse_numbers(row) for row in rows if re.findall(r"`(.*?)`", " ".join(row))[:1] == [recipe]]


def list_scores(run, metrics, with_intervals=False):
    """Return the `metrics` of the reference `run` on each of its test sets, rounded as in the docs."""
    values = []
    for scores in read_reference_json(f"{run}/scores.json").values():
        for metric in metrics:
            values.append(scores[metric])
            if with_intervals:
                values += scores["intervals"][metric]
    return round_scores(values)


def list_code_blocks(language):
    """Return the page and the text of each fenced block in `language`."""
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [(page, block) for page in PAGES for block in pattern.findall(read_page(page))]


def list_config_examples():
    """Return the YAML blocks, and the code spans that set a section of the config."""
    examples = [(page, block) for page, block in list_code_blocks("yaml") if page != PROFILE_PAGE]
    inline_pattern = re.compile(rf"`((?:{'|'.join(Config.model_fields)}): \{{[^`]*)`")
    examples += [(page, span) for page in PAGES for span in inline_pattern.findall(read_page(page))]
    return [pytest.param(text, id=page) for page, text in examples]


def list_command_examples():
    """Return the arguments of each `scirel` command in a shell block, except `run`, whose arguments are Snakemake's."""
    pattern = re.compile(r"(?:^|\| )(?:\.venv/bin/)?scirel (?!run\b)(.*)", re.MULTILINE)
    return [
        pytest.param(shlex.split(arguments, comments=True), id=page)
        for page, block in list_code_blocks("sh")
        for arguments in pattern.findall(block)
    ]


def create_input_paths(config):
    """Create the dataset files and PDF directories that `config` names, under the working directory."""
    files = [Path(directory, "paper.pdf") for directory in config.get("corpus", {}).get("pdf_dirs", [])]
    for split in ("train", "dev", "test"):
        value = config.get("dataset", {}).get(split, [])
        for path in map(Path, [value] if isinstance(value, str) else value):
            files.append(path if path.suffix else path / "document.txt")
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()


def list_anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    ("run", "recipe", "metrics"),
    [
        ("default", "paper", ["official_f1"]),
        ("best", "best", ["official_f1"]),
        ("fast", "fast", ["official_f1"]),
        ("extract", "extract", EXTRACTION_METRICS),
        ("extract-small", "extract-small", EXTRACTION_METRICS),
        ("extract-best", "extract-best", EXTRACTION_METRICS),
    ],
)
def test_readme_scores_match_reference(run, recipe, metrics):
    assert find_recipe_numbers("README.md", recipe) == [list_scores(run, metrics)]


@pytest.mark.parametrize(
    ("run", "recipe", "metrics"),
    [
        ("extract", "extract", EXTRACTION_METRICS),
        ("extract-small", "extract-small", EXTRACTION_METRICS),
        ("extract-best", "extract-best", EXTRACTION_METRICS),
        ("scienceie", "extract", EXTRACTION_METRICS),
        ("subtask2", "subtask2", ["extraction_f1", "official_f1"]),
    ],
)
def test_extractor_scores_match_reference(run, recipe, metrics):
    assert list_scores(run, metrics) in find_recipe_numbers("docs/results.md", recipe)


def test_task7_scores_match_reference():
    expected = list_scores("default", ["official_f1"], with_intervals=True)
    for scores in read_reference_json("default/scores.json").values():
        members = scores["members_official_f1"]
        expected += round_scores([members["mean"], members["deviation"]])
    assert expected in find_recipe_numbers("docs/results.md", "paper")


@pytest.mark.parametrize(("run", "recipe"), [("task8", "paper"), ("task8-encoder", "best-roberta")])
def test_task8_scores_match_reference(run, recipe):
    assert list_scores(run, ["mean_class_f1"], with_intervals=True) in find_recipe_numbers("docs/results.md", recipe)


@pytest.mark.parametrize(("recipe", "table"), [("best", "ideas"), ("fast", "fast")])
def test_best_page_scores_match_reference(recipe, table):
    cv_row = read_reference_table(table).set_index("recipe").loc[recipe]
    expected = round_scores(cv_row[["score", "low", "high"]])
    expected += list_scores(recipe, ["official_f1"], with_intervals=True)
    (numbers,) = find_recipe_numbers("docs/best.md", recipe)
    assert numbers[: len(expected)] == expected


def test_threshold_table_matches_reference():
    reference = read_reference_json("extract/thresholds.json")
    expected = [
        [row["threshold"], *round_scores([row["precision"], row["recall"]])]
        for row in reference["dev"]
        if row["threshold"] >= reference["thresholds"]["relation"]
    ]
    assert expected in [list(map(parse_numbers, table)) for table in parse_tables("docs/results.md")]


@pytest.mark.parametrize(("name", "page"), PAGE_BY_TABLE.items())
def test_experiment_table_matches_reference(name, page):
    reference = read_reference_table(name)
    key_columns = ["set", "row"] if reference["set"].nunique() > 1 else ["row"]
    score_columns = [column for column in ("score", "deviation", "paper", "paper_deviation") if column in reference]
    expected = {}
    for key, metric_rows in reference.groupby(key_columns):
        scores = metric_rows[score_columns].to_numpy().ravel()
        gains = metric_rows[["gain", "gain_low", "gain_high"]].to_numpy().ravel()
        expected[key] = round_scores([*scores, *gains])

    key_length = len(key_columns)
    tables = [
        {tuple(row[:key_length]): parse_numbers(row[key_length:]) for row in table} for table in parse_tables(page)
    ]
    assert [table for table in tables if table.keys() == expected.keys()] == [expected]


def test_cross_validated_member_score_matches_reference():
    members = read_reference_json("default/cv.json")["members_official_f1"]
    assert f"{members['mean']:.1f} ± {members['deviation']:.1f}" in read_page("docs/experiments.md")


@pytest.mark.slow
@pytest.mark.parametrize("run", ["default", "best", "fast"])
@pytest.mark.parametrize("test_set", ["1.1", "1.2"])
def test_score_files_reproduces_reference_scores(run, test_set, mirror):
    predictions_path = REFERENCE_DIRECTORY / run / f"{test_set}.txt"
    scores = score_files(predictions_path, mirror / f"semeval2018-task7/keys.test.{test_set}.txt")
    assert scores.items() <= read_reference_json(f"{run}/scores.json")[test_set].items()


@pytest.mark.parametrize("example", list_config_examples())
def test_plan_accepts_config_example(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = yaml.safe_load(example)
    create_input_paths(config)
    assert not Plan(config, ROOT).registry.warnings  # a recipe key that its family does not read is only a warning


def test_profile_example_names_existing_rules():
    (profile,) = [yaml.safe_load(block) for page, block in list_code_blocks("yaml") if page == PROFILE_PAGE]
    rule_source = "\n".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk"))
    rule_names = re.findall(r"^\s*(?:rule|use rule \w+ as) (\w+)", rule_source, re.MULTILINE)
    assert set(profile["set-resources"]) <= set(rule_names)


@pytest.mark.parametrize("arguments", list_command_examples())
def test_build_parser_accepts_command_example(arguments):
    assert build_parser().parse_args(arguments).command == arguments[0]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        *(pytest.param(".jsonl", json.dumps(json.loads(block)), id=page) for page, block in list_code_blocks("json")),
        *(pytest.param(".csv", block, id=page) for page, block in list_code_blocks("csv")),
    ],
)
def test_read_labeled_documents_accepts_data_example(suffix, text, tmp_path):
    path = tmp_path / f"example{suffix}"
    path.write_text(text)
    (document,) = read_labeled_documents(path)
    assert [document.text[term.start : term.end] for term in document.terms] == ["parser", "alignment"]


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    page_path = ROOT / page
    broken_links = []
    for relative_path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read_page(page)):
        target = page_path.parent / (relative_path or page_path.name)
        if not target.exists() or (anchor and anchor not in list_anchors(target)):
            broken_links.append(f"{relative_path}#{anchor}")
    assert not broken_links
