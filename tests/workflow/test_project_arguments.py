import pytest
from support import ROOT, run_scirel

from scirel.workflow.project import build_snakemake_arguments


@pytest.mark.parametrize("arguments", [["--configfile", "mine.yaml"], ["--configfile=mine.yaml"]])
def test_sample_keeps_its_preset_beside_the_user_config(arguments):
    expected = ["--configfile", str(ROOT / "presets/sample.yaml"), "mine.yaml"]
    assert build_snakemake_arguments(["sample", *arguments])[-3:] == expected


def test_version_option_prints_the_version():
    assert run_scirel("--version").stdout.startswith("scirel 0.")


def test_run_help_fits_one_terminal_screen():
    lines = run_scirel("run", "--help").stdout.splitlines()
    assert 10 < len(lines) <= 24
    assert max(map(len, lines)) <= 80
