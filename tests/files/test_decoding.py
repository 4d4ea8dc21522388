import pytest
from hypothesis import given
from hypothesis import strategies as st

from archives_made import SENTENCES
from motvec.files.compression import create
from motvec.files.decoding import split_blocks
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


@pytest.mark.parametrize("encoding", ["iso8859-15", "mac-roman", "cp850", "utf-16-le", "utf-16-be"])
def test_older_encodings_and_those_without_a_mark(tmp_path, encoding):
    content = TEXT.replace("’", "'").encode(encoding, "ignore")
    assert read_text(write(tmp_path / "texte", content)) == content.decode(encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("ascii_bytes", [2**15 - 1, 2**16 - 1, 2**21])
def test_the_first_accent_may_come_late(tmp_path, encoding, ascii_bytes):
    text = "a" * ascii_bytes + "été " + TEXT
    assert read_text(write(tmp_path / "texte", text.encode(encoding))) == text


def test_a_stray_byte_or_a_cut_spoils_one_character_and_is_counted(tmp_path, caplog):
    content = "Le café ".encode() + b"\xe9" + " à la mer cet été".encode()[:-1]
    assert read_text(write(tmp_path / "texte", content)) == "Le café \ufffd à la mer cet ét\ufffd"
    assert "undecodable characters: 2" in caplog.text


@given(st.lists(st.tuples(st.text("aé", max_size=7), st.sampled_from(" \t\n"))))
@pytest.mark.slow
def test_blocks_lose_nothing_and_cut_no_word(words):
    text = "".join(word + gap for word, gap in words)
    blocks = list(split_blocks(list(text), 8))
    assert "".join(blocks) == text
    assert [word for block in blocks for word in block.split()] == text.split()


def test_a_last_line_without_its_newline_stays_whole():
    assert list(split_blocks(["un\nle roi dort"], 10)) == ["un\n", "le roi dort"]


def test_blocks_are_bounded_without_any_space():
    assert list(split_blocks(["a" * 4] * 5, 8)) == ["a" * 8, "a" * 8, "a" * 4]
