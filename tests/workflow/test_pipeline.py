"""One tiny run from PDFs to scores: its outputs, what reruns after it, and how it fails."""

import contextlib
import os
import shutil
import signal
import subprocess
import time

import psutil
import pytest
from support import Project, run_scirel

from scirel.core.files import read_json
from scirel.evaluation.score_files import score_files

DATA_DIRECTORY = "sample/semeval2018-task7"
MAIN_TARGET = "results/sample/ensemble_f1.txt"
MODEL_TARGET = "results/sample/recipes/paper/model"
SCORING_JOBS = {"score_members": 2, "predict": 2, "score": 1, "summarise": 1}
TRAINING_JOBS = {"train_member": 2, **SCORING_JOBS}
CORPUS_JOBS = {"gather_pdfs": 1, "tokenize_corpus": 1, "word2vec": 1, "check_vectors": 1, **TRAINING_JOBS}


def wait_until(condition, process):
    """Return the first true value of `condition`, which must come before `process` exits."""
    while True:
        value = condition()
        if value:
            return value
        assert process.poll() is None, "the run ended first"
        time.sleep(0.05)


def find_training_processes(process):
    matches = []
    for child in psutil.Process(process.pid).children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if "".join(child.cmdline()[1:2]).endswith("train_member.py"):
                matches.append(child)
    return matches


def test_summary_marks_the_sample_and_omits_published_scores(completed_project):
    summary = (completed_project.results / "ensemble_f1.txt").read_text()
    assert "THE BUNDLED SAMPLE" in summary
    assert "The paper  " not in summary


def test_gather_pdfs_lists_every_sample_pdf_as_ok(completed_project):
    assert (completed_project.results / "corpus/pdfs.tsv").read_text().count("\tok\t") == 4


@pytest.mark.parametrize("test_set", ["1.1", "1.2"])
def test_score_rule_agrees_with_score_files(test_set, completed_project):
    recipe_directory = completed_project.results / "recipes/paper"
    key_path = completed_project.directory / f"{DATA_DIRECTORY}/keys.test.{test_set}.txt"
    expected = score_files(recipe_directory / f"predictions/{test_set}.txt", key_path)
    assert expected["official_f1"] > 35
    assert expected.items() <= read_json(recipe_directory / "scores.json")[test_set].items()
    assert (
        f"{expected['official_f1']:.1f}  (95% interval" in (completed_project.results / "ensemble_f1.txt").read_text()
    )


def test_train_member_reads_no_test_file(completed_project):
    record = read_json(completed_project.results / "logs/train_member/paper/1.json")
    input_names = {path.rpartition("/")[2] for path in record["input_sha256"]}
    assert input_names == {"merged.train.jsonl", "task.json", "acl.safetensors"}


def test_run_job_records_settings_versions_and_cost(completed_project):
    record = read_json(completed_project.results / "logs/train_member/paper/1.json")
    assert record["settings"]["recipe"]["filters"] == 30
    assert {"torch", "gensim"} <= record["versions"].keys()
    assert record["seconds"] > 0
    assert 100 < record["peak_memory_mb"] < 10_000


def test_train_member_records_its_seed(completed_project):
    assert read_json(completed_project.results / "recipes/paper/members/1/member.json")["seed"] == [0, 1]


def test_export_model_writes_only_data_files(completed_project):
    paths = (completed_project.directory / MODEL_TARGET).rglob("[!.]*")
    assert {path.suffix for path in paths if path.is_file()} == {".json", ".safetensors"}


@pytest.mark.slow
def test_predict_command_with_a_copied_model_agrees_with_the_pipeline(completed_project, tmp_path):
    model = shutil.copytree(completed_project.directory / MODEL_TARGET, tmp_path / "model")
    prefix = completed_project.directory / DATA_DIRECTORY / "1.2.test"
    output_path = tmp_path / "out.txt"
    process = run_scirel(
        "predict", model, f"{prefix}.text.xml", "--pairs", f"{prefix}.relations.txt", "--out", output_path
    )
    assert process.returncode == 0, process.stderr
    assert output_path.read_text() == (completed_project.results / "recipes/paper/predictions/1.2.txt").read_text()


def test_pdf2text_command_agrees_with_the_pipeline_despite_a_corrupt_file(completed_project, tmp_path):
    pdf_path = min((completed_project.directory / "sample/pdfs").iterdir())
    (tmp_path / "bad.pdf").write_text("not a PDF")
    process = run_scirel("pdf2text", tmp_path / "bad.pdf", pdf_path.parent, "--out", tmp_path / "out")
    assert process.returncode == 1
    assert "bad.pdf: corrupt" in process.stderr
    expected = (completed_project.results / f"corpus/text/own-1/{pdf_path.stem}.txt").read_text()
    assert (tmp_path / f"out/{pdf_path.stem}.txt").read_text() == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"members": 12}, {"train_member": 10, **SCORING_JOBS}),
        ({"members": 1}, SCORING_JOBS),
        ({"recipes": {"paper": {"learning_rate": 0.1}}}, TRAINING_JOBS),
    ],
    ids=["more members", "fewer members", "learning rate"],
)
def test_config_change_reruns_only_dependent_jobs(config, expected, project):
    assert project.count_planned_jobs(MAIN_TARGET, config=config) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "function", "expected"),
    [
        ("modeling/losses.py", None, TRAINING_JOBS),
        ("evaluation/metrics.py", "compute_official_f1", {"score": 1, "summarise": 1}),
        ("pdf/converter.py", "convert_pdfs", {"convert_pdfs": 2, **CORPUS_JOBS}),
    ],
    ids=["loss", "scorer", "converter"],
)
def test_source_edit_reruns_only_dependent_jobs(path, function, expected, project):
    project.edit_functions(f"src/scirel/{path}", function)
    assert project.count_planned_jobs(MAIN_TARGET) == expected


@pytest.mark.slow
def test_moving_the_project_and_editing_unrelated_source_reruns_nothing(project):
    for path in ("src/scirel/core/files.py", "workflow/scripts/train_member.py"):
        project.append_line(path, "# A comment.")
    for path in (
        "workflow/downloads/hub.py",
        "modeling/baselines/lstm.py",
        "inference/decoding.py",
        "graph/merging.py",
    ):
        project.edit_functions(f"src/scirel/{path}")
    errors_path = project.directory / "src/scirel/core/pair.py"
    errors_path.write_text(errors_path.read_text().replace("are the same span", "are equal"))
    assert project.count_planned_jobs(MAIN_TARGET) == {}


@pytest.mark.slow
def test_training_file_with_an_unchanged_mtime_reruns_training(project):
    path = project.directory / f"{DATA_DIRECTORY}/1.1.relations.txt"
    status = path.stat()
    path.write_text(path.read_text().replace("USAGE", "TOPIC", 1))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    expected = {"parse_examples": 1, "merge_training_sets": 1, "check_vectors": 1, **TRAINING_JOBS}
    assert project.count_planned_jobs(MAIN_TARGET) == expected


@pytest.mark.slow
def test_new_pdf_reruns_only_its_shard(project):
    shutil.copy(min((project.directory / "sample/pdfs").iterdir()), project.directory / "sample/pdfs/new.pdf")
    assert project.count_planned_jobs(MAIN_TARGET) == {"convert_pdfs": 1, **CORPUS_JOBS}


@pytest.mark.slow
def test_reruns_follow_the_settings_without_snakemake_metadata(project):
    shutil.rmtree(project.directory / ".snakemake")
    assert project.count_planned_jobs(MAIN_TARGET, config={"recipes": {"paper": {"epochs": 4}}}) == TRAINING_JOBS
    assert project.count_planned_jobs(MAIN_TARGET, config={"members": 1}) == SCORING_JOBS
    assert project.count_planned_jobs(MAIN_TARGET, MODEL_TARGET) == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    "corpus",
    [{"vectors": "results/sample/embeddings/acl.txt"}, {"text_dirs": "linked"}, {"text_dirs": "results"}],
    ids=str,
)
def test_run_rejects_an_input_that_a_rule_would_delete(corpus, project):
    (project.directory / "linked").symlink_to("results/sample/corpus/text/own-1")
    assert "a run would delete it. Copy it to" in project.run(config={"corpus": corpus}, fails=True)


@pytest.mark.slow
def test_run_suggests_the_closest_recipe(project):
    output = project.run("results/sample/recipes/papr/model", fails=True)
    assert "there is no recipe `papr`. Did you mean `paper`?" in output


@pytest.mark.slow
def test_run_rejects_a_duplicate_config_key(project):
    project.append_line("config.yaml", "recipes: {a: {}}\nrecipes: {b: {}}")
    assert "`recipes` is repeated from line" in project.run(fails=True)


def test_run_rejects_an_invalid_config_without_a_traceback(project):
    output = project.run(config={"membres": 3}, fails=True)
    assert output.endswith("Error: config: unknown key `membres`. Did you mean `members`?\n")
    assert "Traceback" not in output


@pytest.mark.slow
def test_run_prints_few_lines_and_ends_with_its_results(project):
    lines = project.run("results/sample/recipes/paper/scores.txt").splitlines()
    assert len(lines) < 12
    assert lines[-3].startswith("  paper, 1.2: official F1")
    assert lines[-2:] == ["Made:", "  results/sample/recipes/paper/scores.txt"]
    expected = (project.results / "ensemble_f1.txt").read_text()
    assert (project.results / "recipes/paper/scores.txt").read_text() == expected


@pytest.mark.slow
def test_verbose_run_prints_the_output_of_snakemake(project):
    assert "rule summarise:" in project.run(MAIN_TARGET, "--verbose", "--forcerun", "summarise")


@pytest.mark.slow
def test_run_prints_the_cause_of_a_failed_job(project):
    (project.directory / f"{DATA_DIRECTORY}/1.1.text.xml").write_text("<doc>\n<text></doc>")
    output = project.run(MAIN_TARGET, fails=True)
    assert "1.1.text.xml, line 2: is not well-formed XML" in output
    assert len(output.splitlines()) < 6


@pytest.mark.slow
def test_interrupted_run_prints_one_line(project):
    command = project.build_command(MAIN_TARGET, "-R", "train_member")
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "start_new_session": True}
    with subprocess.Popen(command, cwd=project.directory, **options) as process:
        wait_until(lambda: find_training_processes(process), process)
        os.killpg(process.pid, signal.SIGINT)
        lines = [line for line in process.stdout.read().splitlines()[2:] if " jobs, " not in line]
    assert lines == ["Stopped. The same command goes on from here."]
    assert process.returncode


def test_main_target_plans_fifty_gpu_members(tmp_path):
    output = run_scirel("run", "--dry-run", "--cores", "16", "results/ensemble_f1.txt", cwd=tmp_path).stdout
    assert output.count("rule train_member:") == 50
    assert output.count("gpu=1") == 52  # with the scoring of each test set
    assert "linguistics" not in output


@pytest.mark.slow
def test_failed_export_keeps_the_previous_model(project):
    manifest_path = project.directory / MODEL_TARGET / "model.json"
    expected = manifest_path.read_bytes()
    (project.results / "recipes/paper/members/0/member.json").write_text("damaged")
    assert "member.json, line 1" in project.run(MODEL_TARGET, "-R", "export_model", fails=True)
    assert manifest_path.read_bytes() == expected


@pytest.mark.slow
def test_killed_run_resumes_to_identical_outputs(completed_project, tmp_path):
    """It also differs from `completed_project` in its core count, its directory and its hash seed."""
    project = Project.create(tmp_path / "killed")
    command = project.build_command(MAIN_TARGET, "--cores", "1")
    options = {"cwd": project.directory, "env": os.environ | {"PYTHONHASHSEED": "7"}, "start_new_session": True}

    def list_member_records():
        return list(project.results.glob("logs/train_member/paper/*.json"))

    with subprocess.Popen(command, **options) as process:
        wait_until(lambda: find_training_processes(process), process)[0].kill()
    assert (process.returncode, list_member_records()) == (1, [])

    with subprocess.Popen(command, **options) as process:
        (record_path,) = wait_until(list_member_records, process)
        previous_jobs = set(find_training_processes(process))
        wait_until(lambda: set(find_training_processes(process)) - previous_jobs, process)
        os.killpg(process.pid, signal.SIGKILL)
    weights_path = project.results / f"recipes/paper/members/{record_path.stem}/weights.safetensors"
    expected_mtime = weights_path.stat().st_mtime_ns

    assert "locked" in project.run(fails=True)
    project.run("--unlock")
    project.run(MAIN_TARGET, PYTHONHASHSEED="8")
    assert weights_path.stat().st_mtime_ns == expected_mtime
    assert project.read_reproducible_outputs() == completed_project.read_reproducible_outputs()


@pytest.mark.slow
def test_diverged_member_is_not_saved(project):
    output = project.run(MAIN_TARGET, config={"recipes": {"paper": {"learning_rate": 1e37}}}, fails=True)
    assert "Try a lower learning_rate" in output
    assert not list(project.results.glob("recipes/paper/members/*/weights.safetensors"))


@pytest.mark.slow
def test_full_disk_is_reported_and_leaves_no_partial_member(completed_project, project):
    members_directory = project.results / "recipes/paper/members"
    shutil.rmtree(members_directory)
    members_directory.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=100k", "tmpfs", members_directory], check=False).returncode:
        pytest.skip("needs the right to mount a small file system")
    try:
        output = project.run(MAIN_TARGET, "--forcerun", "train_member", fails=True)
        assert list(members_directory.iterdir()) == []
    finally:
        subprocess.run(["umount", members_directory], check=True)
    assert "weights.safetensors: No space left on device" in output
    project.run(MAIN_TARGET, "--forcerun", "train_member")
    assert project.read_reproducible_outputs() == completed_project.read_reproducible_outputs()
