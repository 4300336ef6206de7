"""`scirel extract`: find the terms and relations in documents."""

import logging
from argparse import Namespace
from pathlib import Path

from tqdm import tqdm

from scirel.cli.inputs import InputDocuments
from scirel.core.errors import ScirelError
from scirel.core.files import STANDARD_STREAM, find_files
from scirel.core.hardware import count_usable_cores
from scirel.formats.extractions import write_documents
from scirel.formats.gazetteer import Gazetteer
from scirel.inference.backends.devices import acquire_device
from scirel.inference.backends.registry import get_runtime
from scirel.inference.model import Model
from scirel.inputs.reading import InputReader

log = logging.getLogger(__name__)


def run_command(arguments: Namespace) -> None:
    if arguments.jobs is not None and arguments.jobs < 1:
        raise ScirelError("--jobs: must be 1 or more.")
    job_count = arguments.jobs or count_usable_cores()
    reader = InputReader(with_captions=arguments.captions, jobs=job_count)
    inputs = InputDocuments(arguments.inputs, reader, arguments.out, [arguments.terms])
    inputs.protected_paths += find_files(arguments.model, "")
    gazetteer = Gazetteer.load(arguments.terms) if arguments.terms else None
    documents = map(gazetteer.annotate, inputs) if gazetteer else inputs
    keep_terms = arguments.keep_terms or bool(arguments.terms)
    with inputs.guard_output_file(arguments.out), acquire_device(arguments.device) as device:
        get_runtime().set_thread_count(job_count)
        predicted = Model(arguments.model, device).pipe(documents, keep_terms, arguments.threshold)
        hide_progress = True if arguments.out == STANDARD_STREAM else None  # None hides it unless on a terminal
        progress = tqdm(predicted, unit=" documents", disable=hide_progress, smoothing=0, leave=False)
        write_documents(arguments.out, progress, as_lines=_has_task7_output(arguments))
    if gazetteer and not gazetteer.match_count:
        log.warning("%s: none of its names occurs in the input.", arguments.terms)
    inputs.raise_on_errors()


def _has_task7_output(arguments: Namespace) -> bool:
    """Return whether `arguments` select Task 7's official lines: XML files with their terms kept, to a `.txt` file."""
    has_xml_inputs = all(path.lower().endswith(".xml") for path in arguments.inputs)
    return arguments.keep_terms and has_xml_inputs and Path(arguments.out).suffix.lower() == ".txt"
