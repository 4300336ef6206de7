"""Time the workflow from papers to the graph's page, excluding training, and print each rule's time and peak memory.

python benchmarks/graph.py resources/acl-anthology/pdf
python benchmarks/graph.py resources/acl-anthology/pdf --copies 10
python benchmarks/graph.py results/corpus/abstracts.jsonl

Any other argument, such as mirror=DIRECTORY, is passed to Snakemake's `--config`.
The run overwrites results/papers and results/graph.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RULES = ("read_papers", "extract_papers", "build_graph")
RESULTS_DIRECTORY = Path("results")
LOG_DIRECTORY = RESULTS_DIRECTORY / "logs"


def create_papers(papers_directory, source_path, copy_count):
    """Fill `papers_directory` with `copy_count` symlinks to the directory `source_path`, or one file per abstract."""
    if source_path.is_dir():
        for index in range(copy_count):
            (papers_directory / str(index)).symlink_to(source_path.resolve())
        return
    with source_path.open(encoding="utf-8") as stream:
        for index, line in enumerate(stream):
            title, _, abstract = json.loads(line)["text"].partition("\n")
            if abstract:
                (papers_directory / f"{index}.txt").write_text(f"{title}\n\n{abstract}", encoding="utf-8")


def run_snakemake(target, cores, config_overrides):
    command = [sys.executable, "-m", "snakemake", "--cores", cores, target, "--config", "seed=0", *config_overrides]
    subprocess.run(command, check=True)


def remove_previous_outputs():
    log_directories = [LOG_DIRECTORY / rule for rule in RULES]
    for directory in (RESULTS_DIRECTORY / "papers", RESULTS_DIRECTORY / "graph", *log_directories):
        shutil.rmtree(directory, ignore_errors=True)


def print_rule_usage(rule):
    record_paths = [*LOG_DIRECTORY.glob(f"{rule}/*.json"), *LOG_DIRECTORY.glob(f"{rule}.json")]
    records = [json.loads(path.read_text()) for path in record_paths]
    total_seconds = sum(record["seconds"] for record in records)
    peak_memory_mb = max(record["peak_memory_mb"] for record in records)
    print(f"{rule}: {len(records)} jobs, {total_seconds:.0f} s in total, peak memory {peak_memory_mb} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", type=Path, help="a directory of papers, or the corpus's abstracts")
    parser.add_argument("--copies", type=int, default=1, help="copies of the directory; the graph skips duplicates")
    parser.add_argument("--cores", default="all")
    arguments, config_overrides = parser.parse_known_args()

    run_snakemake("results/recipes/extract/model", arguments.cores, config_overrides)
    remove_previous_outputs()
    with tempfile.TemporaryDirectory() as papers_directory:
        create_papers(Path(papers_directory), arguments.source, arguments.copies)
        start_time = time.perf_counter()
        run_snakemake("results/graph/index.html", arguments.cores, [*config_overrides, f"papers={papers_directory}"])
        print(f"wall time: {time.perf_counter() - start_time:.0f} s")
    for rule in RULES:
        print_rule_usage(rule)


if __name__ == "__main__":
    main()
