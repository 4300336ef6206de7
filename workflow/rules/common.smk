import os
import re
import shlex
import sys
from functools import partial
from pathlib import Path

HOME = Path(workflow.basedir)

# In a checkout, the rules and their scripts import scirel from src/, whichever environment they run in.
if (HOME / "src/scirel").is_dir():
    sys.path.insert(0, str(HOME / "src"))
    export_command = f"export PYTHONPATH={shlex.quote(sys.path[0])}" + "${PYTHONPATH:+:$PYTHONPATH}"
    shell.prefix(f"set -euo pipefail; {export_command}; ".replace("{", "{{").replace("}", "}}"))

# OpenMP threads that busy-wait make training ten times as slow when another process needs a core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

from scirel.config.recipes import NeuralPairRecipe
from scirel.core.hardware import count_usable_cores
from scirel.workflow import guards
from scirel.workflow.downloads.sources import SOURCES
from scirel.workflow.gpus import count_gpus
from scirel.workflow.job_resolver import JobResolver, exit_on_error
from scirel.workflow.paths import PAIR_DATA
from scirel.workflow.plan import Plan
from scirel.workflow.steps import corpus, datasets, downloads, evaluation, graph, reports, training

with exit_on_error():
    guards.check_duplicate_keys(workflow.configfiles)
    PLAN = Plan(config, HOME)

PATHS = PLAN.paths
RESOLVER = JobResolver(PLAN, workflow.is_main_process)
GPUS_PER_JOB = int(PLAN.config.device != "cpu")

# Jobs get these directories from the config, not from params, so that moving one reruns nothing.
config["input_directories"] = {
    "papers": PLAN.paper_directories,
    "pdf": PLAN.corpus.pdf_directories,
    "text": {
        PLAN.corpus.get_tokens_suffix(name): PLAN.corpus.get_text_directories(name) for name in PLAN.corpus.embeddings
    },
}


# `--cores 16` would start 16 jobs on any machine. `slots` limits them to its cores, and `gpu` to its GPUs.
resource_scopes:
    gpu="local",
    slots="local",


GPU_COUNT, GPU_WARNINGS = count_gpus() if GPUS_PER_JOB and "gpu" not in workflow.global_resources else (0, [])
RESOURCE_LIMITS = {"slots": count_usable_cores(), "gpu": GPU_COUNT or count_usable_cores(), "connections": 2}
for resource, limit in RESOURCE_LIMITS.items():
    if resource not in workflow.global_resources:
        workflow.register_resource(resource, limit)


def match_any(names):
    """Return a regular expression that matches exactly `names`."""
    return "|".join(map(re.escape, names)) or "(?!)"


CLASSIFIER_PATTERN = match_any(PLAN.classifiers)
EXTRACTOR_PATTERN = match_any(PLAN.extractors)


wildcard_constraints:
    recipe=match_any(PLAN.registry.names),
    data=match_any(name for name in PLAN.datasets if name != PAIR_DATA),
    member=r"0|[1-9]\d*",
    fold=r"\d+",
    shard=r"\d+",
