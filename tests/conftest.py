import os
from pathlib import Path

import pytest
import torch
from filelock import FileLock
from hypothesis import HealthCheck, settings
from support import ROOT, Project, Sample

from scirel.core.pair import iter_pairs
from scirel.datasets.schema_inference import infer_schema
from scirel.formats.readers import read_labeled_documents

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests already run on every core
torch.set_num_threads(1)


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the slow tests")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if "slow" in item.keywords and not config.getoption("--slow"):
            item.add_marker(pytest.mark.skip(reason="slow: add --slow to run it"))


def get_path_or_skip(variable, description):
    if not os.environ.get(variable):
        pytest.skip(f"needs {description}: set {variable}")
    return Path(os.environ[variable]).absolute()


@pytest.fixture(scope="session")
def mirror():
    return get_path_or_skip("SCIREL_MIRROR", "a mirror of the real data")


@pytest.fixture(scope="session")
def linguistics():
    return {
        "wordnet": str(get_path_or_skip("SCIREL_WORDNET", "WordNet")),
        "tagger": str(get_path_or_skip("SCIREL_TAGGER", "spaCy's en_core_web_sm")),
        "general_vectors": str(get_path_or_skip("SCIREL_GENERAL_VECTORS", "spaCy's en_core_web_md")),
    }


@pytest.fixture(scope="session")
def sample():
    """The bundled sample's merged training set."""
    directory = ROOT / "sample/semeval2018-task7"
    subsets = [
        read_labeled_documents(directory / f"{name}.text.xml", directory / f"{name}.relations.txt")
        for name in ("1.1", "1.2")
    ]
    documents = subsets[0] + subsets[1]
    return Sample(documents, list(iter_pairs(documents)), infer_schema(documents, None, None))


@pytest.fixture(scope="session")
def completed_project(tmp_path_factory):
    """A copy of the project, with quotes and non-ASCII in its name, in which the sample has run. Do not modify it.

    The first xdist worker that needs it builds it for all.
    """
    base_directory = tmp_path_factory.getbasetemp()
    run_directory = base_directory.parent if "PYTEST_XDIST_WORKER" in os.environ else base_directory
    directory = run_directory / 'Zoë\'s "new" project'
    with FileLock(run_directory / "project.lock"):
        project = Project(directory) if directory.exists() else Project.create(directory)
        if not (run_directory / "project.done").exists():
            project.run("results/sample/ensemble_f1.txt", "results/sample/recipes/paper/model")
            (run_directory / "project.done").touch()
    return project


@pytest.fixture
def project(completed_project, tmp_path):
    """A copy of `completed_project` that the test may modify."""
    return completed_project.clone(tmp_path / "clone")
