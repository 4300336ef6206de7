"""`scirel predict`: label pairs of marked terms."""

from argparse import Namespace
from itertools import chain, islice
from pathlib import Path

from tqdm import tqdm

from scirel.core.errors import ScirelError
from scirel.core.files import STANDARD_STREAM, find_files
from scirel.core.outputs import check_output_file
from scirel.formats.predictions import write_predictions
from scirel.formats.readers import read_pairs
from scirel.inference.backends.devices import acquire_device
from scirel.inputs.discovery import find_inputs


def run_command(arguments: Namespace) -> None:
    skipped_rows_path = _get_skipped_rows_path(arguments.input, arguments.out) if arguments.skip_bad else None
    input_paths = find_inputs(filter(None, [arguments.input, arguments.pairs])).protected_paths
    for output_path in filter(None, [arguments.out, skipped_rows_path]):
        check_output_file(output_path, input_paths + find_files(arguments.model, ""))
    pairs = iter(read_pairs(arguments.input, arguments.pairs, skipped_rows_path))
    first_pairs = list(islice(pairs, 1))  # this validates the rows, so an error precedes the slow imports
    if not first_pairs and Path(arguments.out).is_file():
        raise ScirelError(f"{arguments.input}: has no examples, so {arguments.out} is not replaced.")
    from scirel.inference.model import Model

    with acquire_device(arguments.device) as device:
        predictions = Model(arguments.model, device).predict_pairs(chain(first_pairs, pairs))
        write_predictions(arguments.out, tqdm(predictions, unit=" examples", disable=None, smoothing=0))


def _get_skipped_rows_path(input_name: str, output_name: str) -> Path:
    """Return a path beside `output_name`, or in the current directory if that is not a regular file."""
    output_path = Path(output_name)
    if output_name != STANDARD_STREAM and (output_path.is_file() or not output_path.exists()):
        return Path(f"{output_path}.skipped.txt")
    stem = "input" if input_name == STANDARD_STREAM else Path(input_name).name
    return Path(f"{stem}.skipped.txt")
