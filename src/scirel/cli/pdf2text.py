"""`scirel pdf2text`: write the body text of each PDF to a text file."""

import logging
import shutil
from argparse import Namespace
from functools import partial
from pathlib import Path

from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

from scirel.core.duplicates import TextSketch
from scirel.core.errors import ScirelError
from scirel.core.files import write_lines
from scirel.core.hardware import count_usable_cores
from scirel.core.outputs import OutputDirectory, check_not_input
from scirel.inputs.discovery import PDF_SUFFIX, find_inputs
from scirel.pdf.converter import convert_pdfs
from scirel.pdf.result import ConversionOptions, ConversionStatus
from scirel.pdf.text.paragraph_lines import format_paragraph_lines

log = logging.getLogger(__name__)

BACKUP_DIRECTORY_NAME = ".scirel-backup"


def run_command(arguments: Namespace) -> None:
    pdfs_by_name = {f"{file.name}.txt": file.path for file in find_inputs(arguments.pdfs, [PDF_SUFFIX]).files}
    if not pdfs_by_name:
        raise ScirelError(f"{arguments.pdfs[0]}: holds no .pdf file.")
    output = OutputDirectory(arguments.out)
    check_not_input([output.path / name for name in pdfs_by_name], pdfs_by_name.values())
    # A text file that no manifest lists may be from a release without manifests. Only its PDF's text can show
    # that, so those PDFs are converted first.
    unlisted_names = {name for name in pdfs_by_name if output.is_unlisted_file(name)}
    output.check_replaceable(name for name in pdfs_by_name if name not in unlisted_names)
    names = sorted(pdfs_by_name, key=lambda name: name not in unlisted_names)

    jobs = count_usable_cores() if arguments.jobs is None else arguments.jobs
    options = ConversionOptions(arguments.engine, arguments.captions)
    results = convert_pdfs([pdfs_by_name[name] for name in names], options, jobs=jobs)
    failure_count = 0
    with output.stage_files() as staging_directory, logging_redirect_tqdm():
        for name, result in zip(tqdm(names, unit=" PDFs", disable=None), results, strict=True):
            pdf_path = pdfs_by_name[name]
            if result.status != ConversionStatus.OK:
                failure_count += 1
                log.error("%s: %s: %s", pdf_path, result.status, result.detail)
                continue
            if result.detail:
                log.warning("%s: %s", pdf_path, result.detail)
            text = format_paragraph_lines(result.text)
            if name in unlisted_names:
                output.check_replaceable([name], partial(_is_conversion, pdf_path=pdf_path, text=text))
                _back_up_if_different(output.path, name, text, staging_directory)
            write_lines(staging_directory / name, [text])
    if failure_count:
        raise ScirelError(f"{failure_count} of {len(names)} PDFs gave no text.")


def _read_text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").removesuffix("\n")


def _is_conversion(path: Path, pdf_path: Path, text: str) -> bool:
    """Return whether `path` has `text`, or nearly. Beside `pdf_path`, a near copy counts as the user's."""
    existing_text = _read_text(path)
    if existing_text == text:
        return True
    is_beside_pdf = path.parent.samefile(pdf_path.parent)
    return not is_beside_pdf and TextSketch.from_text(existing_text).is_near_duplicate(TextSketch.from_text(text))


def _back_up_if_different(output_directory: Path, name: str, text: str, staging_directory: Path) -> None:
    if _read_text(output_directory / name) != text:
        backup_path = staging_directory / BACKUP_DIRECTORY_NAME / name
        backup_path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(output_directory / name, backup_path)
        log.warning("%s: its previous text is kept in %s.", output_directory / name, BACKUP_DIRECTORY_NAME)
