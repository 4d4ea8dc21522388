import errno
import os

import pytest

from motvec.errors import FileError
from motvec.files.atomic import atomic_write, write_text


def test_a_file_appears_only_when_it_is_whole(tmp_path):
    path = tmp_path / "new" / "mots.txt"
    with atomic_write(path) as file:
        file.write("été".encode())
        assert not path.exists()
    assert path.read_bytes().decode() == "été"
    assert list(path.parent.iterdir()) == [path]


def test_an_interruption_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "mots.txt"
    write_text(path, "ancien")

    def interrupted():
        with atomic_write(path) as file:
            file.write(b"nouv")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert path.read_bytes() == b"ancien"
    assert list(tmp_path.iterdir()) == [path]


def test_a_link_stays_a_link(tmp_path):
    (tmp_path / "link").symlink_to("target")
    write_text(tmp_path / "link", "mot")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "target").read_bytes() == b"mot"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_text(pipe, "mot")
        assert reader.read() == b"mot"
    assert pipe.is_fifo()


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(FileError, match="this is a folder"):
        write_text(tmp_path, "mot")


def test_of_two_writers_one_fails_and_the_file_is_whole(tmp_path):
    def overtaken():
        with atomic_write(tmp_path / "mots.txt") as file:
            write_text(tmp_path / "mots.txt", "second")
            file.write(b"premier")

    with pytest.raises(FileError, match="another command wrote"):
        overtaken()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"second"]


def test_a_failed_write_names_its_file(tmp_path):
    with pytest.raises(OSError, match=r"mots\.txt'"), atomic_write(tmp_path / "mots.txt"):
        raise OSError(errno.ENOSPC, "No space left on device")
