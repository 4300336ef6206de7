"""`scirel init`: write the files of a new project."""

from argparse import Namespace

from scirel.corpus import gensim_build
from scirel.workflow.project import init_project


def run_command(arguments: Namespace) -> None:
    init_project(arguments.directory)
    gensim_build.install_if_missing()
    print(f"Wrote {arguments.directory / 'config.yaml'}. In that directory, try `scirel run sample`.")
