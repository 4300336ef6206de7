"""The arguments of each subcommand. This module imports no subcommand, so that `--help` is fast."""

from argparse import Action, ArgumentParser
from pathlib import Path

TASK7_PAIRS_HELP = "the relations file that goes with Task 7 XML"


class _VersionAction(Action):
    def __call__(self, parser: ArgumentParser, *_arguments: object, **_options: object) -> None:
        from importlib.metadata import version  # too slow to import for every command

        print(f"scirel {version('scirel')}")
        parser.exit()


def build_parser() -> ArgumentParser:
    """Return the parser. It stores the name of the subcommand, and so of its module, in `command`."""
    parser = ArgumentParser(prog="scirel", description="Find terms and their relations in scientific text.")
    parser.add_argument("--version", action=_VersionAction, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def add_command(name: str, description: str) -> ArgumentParser:
        command_parser = subparsers.add_parser(name, help=description, description=description)
        command_parser.set_defaults(command=name)
        return command_parser

    _add_init_arguments(add_command("init", "Write a starting config.yaml, presets and cluster profiles."))
    add_command("run", "Run the workflow in this directory with Snakemake's arguments; `run sample` runs the sample.")
    _add_extract_arguments(add_command("extract", "Find terms and relations with a saved extractor."))
    _add_graph_arguments(add_command("graph", "Merge documents into a graph, with tables and a page to browse."))
    _add_convert_arguments(
        add_command("convert", "Convert annotations to documents, or to an annotation tool's format.")
    )
    _add_predict_arguments(add_command("predict", "Label examples with a saved model."))
    _add_score_arguments(add_command("score", "Score predictions against a key."))
    _add_pdf2text_arguments(add_command("pdf2text", "Convert PDFs to their running text, one paragraph a line."))
    return parser


def _add_init_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("directory", type=Path)


def _add_extract_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", help="a model directory, such as results/recipes/extract/model")
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="text, PDFs, documents or a directory; - is stdin")
    parser.add_argument("--out", default="-", help=".jsonl, or .csv, .tsv or .xlsx for relations (default: stdout)")
    term_options = parser.add_mutually_exclusive_group()
    term_options.add_argument(
        "--keep-terms", action="store_true", help="keep the input's terms, and find only relations"
    )
    term_options.add_argument("--terms", metavar="FILE", help="take the terms from this list of names, one a line")
    _add_captions_option(parser)
    parser.add_argument("--threshold", type=float, help="the minimum score of a relation (default: the model's)")
    _add_jobs_option(parser)
    _add_device_option(parser)


def _add_graph_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("documents", nargs="+", metavar="DOCUMENTS", help="what `extract` wrote, or annotations")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")


def _add_convert_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file in any supported format, or a directory")
    parser.add_argument("--out", required=True, help="a file, or for brat a new directory")
    parser.add_argument("--to", choices=("brat", "label-studio"), help="default: document JSON Lines")
    parser.add_argument("--pairs", help=TASK7_PAIRS_HELP)


def _add_predict_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", help="a model directory, such as results/recipes/paper/model")
    parser.add_argument("input", help="JSON Lines, CSV, TSV, xlsx, marked sentences, Task 7 or 8; - is stdin")
    parser.add_argument("--pairs", help=TASK7_PAIRS_HELP)
    parser.add_argument("--out", default="-", help=".jsonl, .csv, .tsv or .xlsx (default: stdout)")
    parser.add_argument("--skip-bad", action="store_true", help="skip invalid rows, and list them in a file")
    _add_device_option(parser)


def _add_score_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("predictions", help="Task 7 or Task 8 lines, or the output of `predict` or `extract`")
    parser.add_argument("key", help="such lines, or a labelled data set")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--no-relation", metavar="LABEL", help="exclude this label from every F1; '' for none")
    parser.add_argument("--own-labels", action="store_true", help="allow other labels in Task 7 lines")


def _add_pdf2text_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("pdfs", nargs="+", type=Path, metavar="PDF", help="a PDF, or a directory of them")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--engine", choices=("pdfminer", "pdfium"), default="pdfium", help="default: pdfium")
    _add_captions_option(parser)
    _add_jobs_option(parser)


def _add_captions_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--captions", action="store_true", help="also read a PDF's captions, footnotes and acknowledgements"
    )


def _add_jobs_option(parser: ArgumentParser) -> None:
    parser.add_argument("--jobs", type=int, help="default: one for each core")


def _add_device_option(parser: ArgumentParser) -> None:
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="cpu", help="default: cpu")
