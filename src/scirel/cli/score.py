"""`scirel score`: score a file of predictions against a key."""

import json
from argparse import Namespace

from scirel.evaluation.score_files import score_files
from scirel.reporting.text import format_scores


def run_command(arguments: Namespace) -> None:
    scores = score_files(arguments.predictions, arguments.key, arguments.no_relation, arguments.own_labels)
    print(json.dumps(scores, indent=1) if arguments.json else "\n".join(format_scores(scores)))
