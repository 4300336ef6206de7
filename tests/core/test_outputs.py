import stat
from pathlib import Path

import pytest

from scirel.core.errors import ScirelError
from scirel.core.outputs import MANIFEST_NAME, OutputDirectory, check_output_file


def write_outputs(directory, **texts_by_name):
    output_directory = OutputDirectory(directory)
    output_directory.check_replaceable(texts_by_name)
    with output_directory.stage_files() as staging_directory:
        for name, text in texts_by_name.items():
            (staging_directory / name).write_text(text)


def read_tree(directory):
    return {str(path.relative_to(directory)): path.is_file() and path.read_text() for path in directory.rglob("*")}


@pytest.mark.parametrize("create_link", [Path.symlink_to, Path.hardlink_to])
def test_check_output_file_rejects_a_link_to_an_input(create_link, tmp_path):
    (tmp_path / "input").write_text("text")
    create_link(tmp_path / "output", tmp_path / "input")
    with pytest.raises(ScirelError, match="output: is also an input"):
        check_output_file(tmp_path / "output", [tmp_path / "input"])


@pytest.mark.parametrize(("name", "message"), [("directory", "is a directory"), ("file/sub/out", "file: is a file")])
def test_check_output_file_rejects_a_path_that_cannot_be_written(name, message, tmp_path):
    (tmp_path / "directory").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(ScirelError, match=message):
        check_output_file(tmp_path / name, [])


def test_output_directory_replaces_its_files_and_leaves_others(tmp_path):
    write_outputs(tmp_path, a="1", b="1")
    (tmp_path / "notes").write_text("mine")
    write_outputs(tmp_path, a="2")
    write_outputs(tmp_path, b="3")
    tree = read_tree(tmp_path)
    del tree[MANIFEST_NAME]
    assert tree == {"a": "2", "b": "3", "notes": "mine"}


def test_check_replaceable_rejects_a_file_of_the_user(tmp_path):
    (tmp_path / "a").write_text("mine")
    with pytest.raises(ScirelError, match="a: was not written by scirel"):
        write_outputs(tmp_path, a="1")


def test_check_replaceable_rejects_an_edited_output(tmp_path):
    write_outputs(tmp_path, a="1")
    (tmp_path / "a").write_text("corrected")
    with pytest.raises(ScirelError, match="a: was changed after scirel wrote it"):
        write_outputs(tmp_path, a="2")


def test_stage_files_keeps_the_mode_of_a_replaced_file(tmp_path):
    write_outputs(tmp_path, a="1")
    (tmp_path / "a").chmod(0o600)
    write_outputs(tmp_path, a="2")
    assert stat.S_IMODE((tmp_path / "a").stat().st_mode) == 0o600


@pytest.mark.parametrize("failing_call", range(5))
def test_stage_files_restores_every_file_if_a_rename_fails(failing_call, tmp_path, monkeypatch):
    write_outputs(tmp_path, a="1", c="1")
    expected = read_tree(tmp_path)
    replace = Path.replace
    calls = iter(range(100))

    def replace_or_fail(path, target):
        if Path(target).name != MANIFEST_NAME and next(calls) == failing_call:
            raise KeyboardInterrupt
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", replace_or_fail)
    with pytest.raises(KeyboardInterrupt):
        write_outputs(tmp_path, a="2", b="2", c="2")
    assert read_tree(tmp_path) == expected


def test_stage_files_leaves_no_new_directory_after_an_error(tmp_path):
    with pytest.raises(ZeroDivisionError), OutputDirectory(tmp_path / "new/out").stage_files() as staging_directory:
        (staging_directory / "a").write_text(str(1 / 0))
    assert read_tree(tmp_path) == {}
