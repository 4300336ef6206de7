"""`scirel convert`: writing documents in another format."""

from argparse import Namespace
from pathlib import Path

from scirel.cli.inputs import InputDocuments
from scirel.core.hardware import count_usable_cores
from scirel.formats.annotations.brat import write_brat
from scirel.formats.annotations.label_studio import write_label_studio
from scirel.formats.extractions import write_documents
from scirel.inputs.reading import InputReader


def run_command(arguments: Namespace) -> None:
    reader = InputReader(arguments.pairs, jobs=count_usable_cores())
    documents = InputDocuments(arguments.inputs, reader, arguments.out, [arguments.pairs])
    if arguments.to == "brat":
        write_brat(Path(arguments.out), documents)
    else:
        write = write_label_studio if arguments.to == "label-studio" else write_documents
        with documents.guard_output_file(arguments.out):
            write(Path(arguments.out), documents)
    reader.document_reader.log_skipped_counts(", ".join(arguments.inputs))
    documents.raise_on_errors()
