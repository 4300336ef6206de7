import stat

import pytest

from scirel.core.files import atomic_output_path, find_files, write_lines


def create_files(directory, *names):
    for name in names:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(name)


def find_relative_names(directory):
    return [path.relative_to(directory).as_posix() for path in find_files(directory, ".txt")]


def test_find_files_skips_hidden_files_and_directories(tmp_path):
    create_files(tmp_path, "a.TXT", ".b.txt", ".Trash/c.txt", "sub/.ipynb_checkpoints/d.txt", "__MACOSX/e.txt")
    assert find_relative_names(tmp_path) == ["a.TXT"]


def test_find_files_reads_a_hidden_directory_that_is_named_explicitly(tmp_path):
    create_files(tmp_path, ".papers/a.txt")
    assert find_relative_names(tmp_path / ".papers") == ["a.txt"]


def test_find_files_lists_each_directory_once_despite_symlink_cycles(tmp_path):
    create_files(tmp_path, "in/a.txt", "in/sub/b.txt", "outside/c.txt")
    for link, target in {"sub/up": "..", "sub/up2": "..", "alias": "sub", "linked": "../outside"}.items():
        (tmp_path / "in" / link).symlink_to(target)
    assert find_relative_names(tmp_path / "in") == ["a.txt", "linked/c.txt", "sub/b.txt"]


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_write_lines_keeps_the_mode_of_a_replaced_file(mode, tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")
    path.chmod(mode)
    write_lines(path, ["new"])
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new\n", mode)


def test_atomic_output_path_never_exposes_the_content_of_a_private_file(tmp_path):
    path = tmp_path / "out.txt"
    path.touch(0o600)
    with atomic_output_path(path) as temporary_path:
        assert stat.S_IMODE(temporary_path.stat().st_mode) == 0o600
