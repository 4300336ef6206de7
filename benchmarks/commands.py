"""Measure the time and peak memory of whole commands, on small and large inputs. Run it in a clone with results.

python benchmarks/commands.py [start] [predict] [train] [pdfs]
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

SCIREL_COMMAND = [sys.executable, "-m", "scirel"]
RESULTS_DIRECTORY = Path("results").absolute()
PDF_DIRECTORY = Path("resources/acl-anthology/pdf").absolute()
TASK7_EXAMPLE_COUNT = 2476  # in the merged training set


def measure_command(name, *arguments, cwd=None):
    """Run `scirel` with `arguments`, and print its time and peak memory under `name`."""
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen([*SCIREL_COMMAND, *map(str, arguments)], cwd=cwd, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0)
        error_note = f" (ended with: {output.read().splitlines()[-1]})" if status else ""
    print(f"{name}: {time.perf_counter() - start:.2f} s, {usage.ru_maxrss // 1024} MB{error_note}", flush=True)


def write_examples(path, example_count):
    """Repeat the training set up to `example_count` rows, with a number after each sentence so that all differ."""
    rows = [json.loads(line) for line in (RESULTS_DIRECTORY / "datasets/merged.train.jsonl").read_text().splitlines()]
    repeated_rows = islice(cycle(rows), example_count)
    numbered_rows = (row | {"text": f"{row['text']} {index}"} for index, row in enumerate(repeated_rows))
    path.write_text("".join(f"{json.dumps(row)}\n" for row in numbered_rows))
    return path


def measure_training(directory, example_count, epoch_count, target):
    """Measure the run of `target` in a project in `directory`, whose vectors and dataset are built beforehand."""
    config = {
        "dataset": {"train": [str(write_examples(directory / f"train-{example_count}.jsonl", example_count))]},
        "corpus": {"vectors": str(RESULTS_DIRECTORY / "embeddings/acl.txt")},
        "recipes": {"paper": {"epochs": epoch_count, "members": 1}},
    }
    (directory / "config.yaml").write_text(json.dumps(config))
    inputs = ["results/embeddings/acl.txt", "results/datasets/merged.train.jsonl"]
    subprocess.run([*SCIREL_COMMAND, "run", *inputs, "--cores", "2"], cwd=directory, check=True, capture_output=True)
    name = f"train {epoch_count} epochs on {example_count:,} examples"
    measure_command(name, "run", target, "--cores", "1", cwd=directory)


def benchmark_startup(directory):
    measure_command("scirel --help", "--help")
    key_path = "resources/semeval2018-task7/keys.test.1.1.txt"
    measure_command("scirel score", "score", RESULTS_DIRECTORY / "recipes/paper/predictions/1.1.txt", key_path)
    measure_command("a run with nothing to do", "run", "results/ensemble_f1.txt", "--cores", "16")
    measure_command("planning the full corpus", "run", "--dry-run", "--configfile", "presets/full-corpus.yaml")


def benchmark_prediction(directory):
    model_path = "results/recipes/paper/model"
    measure_training(directory, TASK7_EXAMPLE_COUNT, 1, model_path)
    for example_count in (1, 10_000, 100_000):
        examples_path = write_examples(directory / "new.jsonl", example_count)
        name = f"predict {example_count:,} examples with one member"
        measure_command(name, "predict", directory / model_path, examples_path, "--out", os.devnull)


def benchmark_training(directory):
    for example_count in (TASK7_EXAMPLE_COUNT, 10 * TASK7_EXAMPLE_COUNT):
        measure_training(directory, example_count, 2, "results/recipes/paper/members/0")


def benchmark_pdfs(directory):
    output_directory = directory / "text"
    for pdf_count in (300, 3000):
        links = [directory / f"{pdf_count}-{index}.pdf" for index in range(pdf_count)]
        for link, pdf_path in zip(links, cycle(sorted(PDF_DIRECTORY.glob("*.pdf")))):
            link.symlink_to(pdf_path)
        name = f"pdf2text, {pdf_count:,} PDFs"
        measure_command(name, "pdf2text", *links, "--out", output_directory, "--engine", "pdfium")
        shutil.rmtree(output_directory)


BENCHMARKS = {
    "start": benchmark_startup,
    "predict": benchmark_prediction,
    "train": benchmark_training,
    "pdfs": benchmark_pdfs,
}

if __name__ == "__main__":
    for benchmark_name in sys.argv[1:] or BENCHMARKS:
        with tempfile.TemporaryDirectory() as temporary_directory:
            BENCHMARKS[benchmark_name](Path(temporary_directory))
