import pytest

from scirel.core.errors import ScirelError
from scirel.corpus import gensim_build

BUILD_COMMAND_PATTERN = r"python -m scirel\.corpus\.gensim_build$"


@pytest.fixture(autouse=True)
def offline_pip(monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")


@pytest.fixture
def missing_gensim(monkeypatch):
    monkeypatch.setattr(gensim_build, "find_spec", lambda name: None)


def test_require_names_build_command_if_gensim_is_missing(missing_gensim):
    with pytest.raises(ScirelError, match=BUILD_COMMAND_PATTERN):
        gensim_build.require_gensim()


def test_install_if_missing_names_requirements_and_build_command_if_pip_fails(missing_gensim):
    with pytest.raises(ScirelError, match=rf"Python's headers .* python3\.\d+-dev\).*{BUILD_COMMAND_PATTERN}"):
        gensim_build.install_if_missing()


def test_install_if_missing_skips_installed_gensim(capfd):
    gensim_build.install_if_missing()
    assert capfd.readouterr() == ("", "")
