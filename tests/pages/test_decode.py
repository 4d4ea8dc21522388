import pytest

from archives_made import SENTENCES, page
from motvec.files.decoding import MISFIT
from motvec.pages.text import decode

PAGE = page(*SENTENCES).decode()


def test_latin_1_means_windows_1252():
    assert decode(b"c\x9cur d\x92or", "ISO-8859-1") == "cœur d’or"
    assert decode(b"<meta charset=iso-8859-1>c\x9cur d\x92or").endswith(">cœur d’or")


def test_a_true_label_is_believed():
    assert decode("œuf à 2 €".encode("iso-8859-15"), "iso-8859-15") == "œuf à 2 €"


@pytest.mark.parametrize("label", [None, "utf-8", "iso-8859-1", "inconnu"])
@pytest.mark.parametrize("meta", ["", "<meta charset=utf-8>"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_wrong_label_loses_no_accent(encoding, meta, label):
    assert decode((meta + PAGE).encode(encoding), label) == meta + PAGE


@pytest.mark.parametrize("label", [None, "utf-8"])
def test_a_stray_byte_spoils_only_itself(label):
    assert decode(PAGE.encode() + b"caf\xe9 noir", label) == f"{PAGE}caf{MISFIT} noir"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_not_text(encoding):
    assert decode(PAGE.encode(encoding)) == PAGE
