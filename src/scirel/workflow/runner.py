"""Running a job function from a rule's script, with a log, error reporting and a provenance record."""

import gc
import logging
import resource
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from scirel.core.errors import ScirelError, format_error
from scirel.core.files import compute_checksum, write_json
from scirel.workflow.jobs.context import JobContext
from scirel.workflow.provenance import get_library_versions, get_source_commit

STAMP_INPUT = "stamp"
GC_THRESHOLD = 100_000  # at the default, garbage collection adds a second to importing torch and spaCy


def get_record_path(log_path: Path) -> Path:
    return log_path.with_suffix(".json")


def run_job(snakemake: Any, job_function: Callable[[JobContext], None]) -> None:
    """Call `job_function` for the job that `snakemake` describes, and exit with 1 if it fails.

    Progress goes to the rule's log. Warnings and errors also go to standard error.
    """
    start_time = time.monotonic()
    gc.set_threshold(GC_THRESHOLD)
    stderr_handler = logging.StreamHandler()
    stderr_handler.setLevel(logging.WARNING)
    stderr_handler.setFormatter(logging.Formatter(f"%(levelname)s in {snakemake.rule}: %(message)s"))
    logging.basicConfig(level=logging.INFO, handlers=[stderr_handler])
    logging.raiseExceptions = False  # a full disk is reported once, not for each log line
    try:
        log_path = Path(snakemake.log[0])
        get_record_path(log_path).unlink(missing_ok=True)  # a record marks the job's outputs as up to date
        file_handler = logging.FileHandler(log_path, "w", "utf-8", errors="backslashreplace")
        file_handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        logging.getLogger().addHandler(file_handler)
        job = _build_context(snakemake)
        job_function(job)
        write_json(get_record_path(log_path), _build_record(snakemake.rule, job, start_time))
        gc.freeze()  # skips the collection at exit
    except (ScirelError, OSError) as error:
        logging.error(format_error(error))
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception:
        logging.exception("an unexpected exception")
        sys.exit(1)


def _build_context(snakemake: Any) -> JobContext:
    settings = snakemake.params.get("settings", {})
    inputs = {name: value for name, value in snakemake.input.items() if name != STAMP_INPUT}
    return JobContext(
        inputs=_convert_to_path_lists(inputs | settings.get("withheld_inputs", {})),
        outputs=_convert_to_path_lists(dict(snakemake.output.items())),
        settings=settings,
        wildcards=dict(snakemake.wildcards.items()),
        config=snakemake.config,
        threads=snakemake.threads,
        has_gpu_resource=bool(snakemake.resources.get("gpu")),
    )


def _convert_to_path_lists(files: Mapping[str, str | list[str]]) -> dict[str, list[Path]]:
    return {name: list(map(Path, [value] if isinstance(value, str) else value)) for name, value in files.items()}


def _build_record(rule: str, job: JobContext, start_time: float) -> dict[str, Any]:
    input_files = [path for paths in job.inputs.values() for path in paths if path.is_file()]
    rss_units_per_mb = 2**20 if sys.platform == "darwin" else 2**10
    return {
        "rule": rule,
        "outputs": [str(path) for paths in job.outputs.values() for path in paths],
        "settings": job.settings,
        "input_sha256": {str(path): compute_checksum(path) for path in input_files},
        "versions": get_library_versions(),
        "commit": get_source_commit(),
        "seconds": round(time.monotonic() - start_time, 1),
        "peak_memory_mb": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / rss_units_per_mb),
    }
