import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from archives_made import SENTENCES
from motvec.files import decoding
from motvec.files.compression import create
from motvec.files.decoding import open_text, text_blocks
from motvec.files.lines import read_text

TEXT = "\n".join(SENTENCES) + "\n"


def write(path, content):
    with create(path) as file:
        file.write(content)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [TEXT, "mot;clé\ncœur;été\n", "café\n", "roi reine"])
def test_the_encodings_of_french_files(tmp_path, text, encoding):
    assert read_text(write(tmp_path / "texte", text.encode(encoding))) == text


def test_a_head_that_ends_inside_a_character_is_still_utf_8(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "HEAD_BYTES", TEXT.encode().index("û".encode()) + 1)
    assert read_text(write(tmp_path / "texte", TEXT.encode())) == TEXT


def test_a_file_that_ends_inside_a_character_is_still_utf_8(tmp_path):
    path = write(tmp_path / "texte", "Nous irons à la mer cet été".encode()[:-1])
    with open_text(path) as file:
        assert file.read() == "Nous irons à la mer cet ét\ufffd"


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
