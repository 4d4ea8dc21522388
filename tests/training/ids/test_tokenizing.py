from itertools import product

import pytest

from motvec.text import french
from motvec.text.spelling import APOSTROPHES
from motvec.training.ids import tokenizing


def test_bytes_are_rejoined_as_text_is():
    starts = ["aujourd", "d'AUJOURD", "Quelqu", "éééquelqu", "d", "aujourd' ", ""]
    ends = ["hui", "HUİ", "hui,", "huile", "huié", "hui𝐚", "un", "Une", "unes", "un\u0301", "hu"]
    texts = ["".join(parts) for parts in product(starts, APOSTROPHES + "é", [" ", "\t"], ends)]
    for text in [*texts, " ".join(texts), "", "'"]:
        assert tokenizing.rejoin(text.encode()).decode() == french.rejoin(text)
    assert tokenizing.rejoin("aujourd’ hui d' un".encode()).decode() == "aujourd’hui d' un"


@pytest.mark.parametrize(
    ("odd", "words"),
    [("Où", ["où".encode()]), ("ǂ", ["ǂ".encode()]), ("a" * 51 + ",b", [b"\xff", b"b"])],
)
def test_each_run_gets_a_line_of_its_words(odd, words):
    lines = tokenizing.tokenize_chunks(
        ["L'eau,", "…", odd, "www.exemple.fr"] * 100, lowercase=True
    ).split(b"\n")
    assert [line.split() for line in lines[:-1]] == [[b"l'", b"eau"], [], words, [b"<url>"]] * 100
