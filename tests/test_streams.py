import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from archives_made import SENTENCES
from motvec import streams
from motvec.errors import FileError
from motvec.streams import create, open_bytes, read_text, text_blocks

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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [TEXT, "mot;clé\ncœur;été\n", "café\n", "roi reine"])
def test_the_encodings_of_french_files(tmp_path, text, encoding):
    assert read_text(write(tmp_path / "texte", text.encode(encoding))) == text


def test_a_head_that_ends_inside_a_character_is_still_utf_8(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "HEAD_BYTES", TEXT.encode().index("û".encode()) + 1)
    assert read_text(write(tmp_path / "texte", TEXT.encode())) == TEXT


def test_a_file_that_ends_inside_a_character_is_still_utf_8(tmp_path):
    path = write(tmp_path / "texte", "Nous irons à la mer cet été".encode()[:-1])
    assert read_text(path) == "Nous irons à la mer cet ét\ufffd"


def test_what_cannot_be_read_whole_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "MAX_TABLE_CHARACTERS", 100)
    for path, message in [
        (tmp_path / "absent", "no such file"),
        (tmp_path, "not a regular file"),
        (write(tmp_path / "long", TEXT.encode()), "limit of 100 characters"),
        (write(tmp_path / "a.xlsx", b"PK\x03\x04\x14\0\0\0\x08"), "not a text file"),
    ]:
        with pytest.raises(FileError, match=message):
            read_text(path)


@given(st.lists(st.tuples(st.text("aé", max_size=7), st.sampled_from(" \t\n"))))
def test_blocks_lose_nothing_and_cut_no_word(words):
    text = "".join(word + gap for word, gap in words)
    blocks = list(text_blocks(io.StringIO(text), 8))
    assert "".join(blocks) == text
    assert [word for block in blocks for word in block.split()] == text.split()


def test_a_last_line_without_its_newline_stays_whole():
    assert list(text_blocks(io.StringIO("un\nle roi dort"), 10)) == ["un\n", "le roi dort"]
    assert list(text_blocks(io.StringIO("le roi dort"))) == ["le roi dort"]


def test_blocks_are_bounded_without_any_space():
    assert list(text_blocks(io.StringIO("a" * 40), 8)) == ["a" * 16, "a" * 16, "a" * 8]
