import random

import pytest

from archives_made import SENTENCES
from motvec.errors import FileError
from motvec.files.compression import create, open_bytes
from motvec.files.lines import read_text

TEXT = "\n".join(SENTENCES) + "\n"
MAGIC = {".gz": b"\x1f\x8b", ".bz2": b"BZh", ".xz": b"\xfd7zXZ", ".zst": b"\x28\xb5\x2f\xfd"}


def write(path, content):
    with create(path) as file:
        file.write(content)
    return path


@pytest.mark.parametrize(("suffix", "magic"), [*MAGIC.items(), (".txt", b"Le c")])
def test_what_is_created_is_read_back(tmp_path, suffix, magic):
    path, steps = write(tmp_path / f"texte{suffix}", TEXT.encode()), []
    assert path.read_bytes().startswith(magic)
    with open_bytes(path, steps.append) as stream:
        assert stream.read().decode() == TEXT
    assert sum(steps) == path.stat().st_size


@pytest.mark.parametrize("suffix", MAGIC)
def test_files_joined_end_to_end_are_read_whole(tmp_path, suffix):
    path = write(tmp_path / f"texte{suffix}", TEXT.encode())
    path.write_bytes(path.read_bytes() * 2)
    assert read_text(path) == TEXT * 2


@pytest.mark.parametrize("suffix", MAGIC)
@pytest.mark.slow
def test_what_comes_before_a_cut_is_read_and_the_cut_is_reported(tmp_path, suffix):
    content = random.Random(0).randbytes(1_200_000)  # more than one of bzip2's blocks
    path = write(tmp_path / f"texte{suffix}", content)
    path.write_bytes(path.read_bytes()[:1_100_000])
    with (
        pytest.raises(FileError, match="cut short at byte 1,100,000"),
        open_bytes(path) as stream,
    ):
        found = stream.read()
    assert len(found) > 800_000
    assert content.startswith(found)


def test_zeros_after_a_gzip_member_are_padding(tmp_path):
    path = write(tmp_path / "texte.gz", TEXT.encode())
    path.write_bytes((path.read_bytes() + bytes(10_000)) * 2)
    assert read_text(path) == TEXT * 2
