import gzip

import pytest

from documents_made import zipped
from motvec.corpus.readers.detection import Kind, kind_of_input


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.txt", b"WARC/1.0\r\n", Kind.ARCHIVE),
        ("a", gzip.compress(b"filedesc://a.arc"), Kind.ARCHIVE),
        ("index.php", b"\xef\xbb\xbf\n<!DOCTYPE html>", Kind.HTML),
        ("a", b'<?xml version="1.0"?>\n<!-- note --><html lang="fr">', Kind.HTML),
        ("a", b"<!-- note -->" * 500 + b"<html>", Kind.HTML),
        ("a", b"<!-- note -->" * 500 + b"Bonjour", Kind.TEXT),
        ("a.HTM", b"<span>Bonjour</span>", Kind.HTML),
        ("a.json", b'{"id": 1, "text": "Bonjour"}\n' * 2, Kind.JSON_LINES),
        ("a.json", b'[{"text": "Bonjour"}]', Kind.JSON),
        ("a.json", b'{\n  "text": "Bonjour"\n}', Kind.JSON),
        ("a.txt", b"%PDF-1.7\n", Kind.PDF),
        ("a", b"PAR1\x15\x04", Kind.PARQUET),
        ("a", zipped({"image.png": "", "word/document.xml": ""}), Kind.DOCX),
        ("a", zipped({"ppt/presentation.xml": "", "a.xlsx": zipped({"xl/a.xml": ""})}), Kind.PPTX),
        ("a.zip", zipped({"a.docx": zipped({"word/document.xml": ""})}), Kind.OTHER),
        ("a.txt", b"# Titre\n\nVoir [la suite](b.md).", Kind.MARKDOWN),
        ("a.md", b'<p align="center">Titre</p>', Kind.MARKDOWN),
        ("a.txt", b"# 1\nBonjour", Kind.TEXT),
        ("a", b"Date: lundi\nSubject: Essai\nFrom: a@exemple.fr\n\nBonjour", Kind.MESSAGE),
        ("a", b"Objet: essai\nDate: lundi\n\nBonjour", Kind.TEXT),
        ("a.svg", b'<?xml version="1.0"?><svg>', Kind.OTHER),
        ("a.xlsx", b"PK\x03\x04" + bytes(26) + b"xl/workbook.xml", Kind.SPREADSHEET),
        ("~$a.docx", b"\x05Marie" + bytes(150), Kind.OTHER),
        ("style.css", b"body { margin: 0 }", Kind.OTHER),
        ("a.CSV.gz", gzip.compress(b"id;texte\n"), Kind.TABLE),
        ("a.warc.gz", b"\x1f\x8b\xff", Kind.ARCHIVE),
        ("a.xml", b'<?xml version="1.0"?><article>', Kind.XML),
        ("a.html", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", Kind.OTHER),
        ("a", b"[Musique] Bonjour\0 tout le monde", Kind.TEXT),
        ("a", b"", Kind.TEXT),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_files_are_known_by_their_content_first(tmp_path, name, content, kind):
    (tmp_path / name).write_bytes(content)
    assert kind_of_input(tmp_path / name) is kind
