"""The entry point of the `scirel` command."""

import gc
import logging
import os
import sys
from importlib import import_module

from scirel.cli.parser import build_parser
from scirel.core.errors import ScirelError, format_error

GC_THRESHOLD = 100_000  # at the default, garbage collection adds a second to importing torch
INTERRUPTED_EXIT_CODE = 130
BROKEN_PIPE_EXIT_CODE = 141


def main() -> None:
    if sys.argv[1:2] == ["run"]:  # Snakemake parses the remaining arguments
        from scirel.workflow.project import run_workflow

        run_workflow(sys.argv[2:])
    arguments = build_parser().parse_args()
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    gc.set_threshold(GC_THRESHOLD)
    logging.basicConfig(format="scirel: %(message)s")
    try:
        import_module(f"scirel.cli.{arguments.command}").run_command(arguments)
        sys.stdout.flush()
        gc.freeze()  # skips the collection at exit
    except BrokenPipeError:  # as after `| head`
        os._exit(BROKEN_PIPE_EXIT_CODE)
    except (ScirelError, OSError) as error:
        sys.exit(f"scirel: {format_error(error)}")
    except KeyboardInterrupt:
        print("scirel: stopped.", file=sys.stderr)
        sys.exit(INTERRUPTED_EXIT_CODE)
