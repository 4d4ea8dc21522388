import gzip

import pytest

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
        ("a.json", b'{"id": 1, "text": "Bonjour"}\n', Kind.JSON_LINES),
        ("a.json", b'[{"text": "Bonjour"}]', Kind.OTHER),
        ("a.json", b'{\n  "text": "Bonjour"\n}', Kind.OTHER),
        ("a.txt", b"%PDF-1.7\n", Kind.PDF),
        ("a", b"PAR1\x15\x04", Kind.PARQUET),
        ("a", b"PK\x03\x04" + bytes(26) + b"word/document.xml", Kind.DOCX),
        ("a.xlsx", b"PK\x03\x04" + bytes(26) + b"xl/workbook.xml", Kind.OTHER),
        ("~$a.docx", b"\x05Marie" + bytes(150), Kind.OTHER),
        ("style.css", b"body { margin: 0 }", Kind.OTHER),
        ("a.CSV.gz", gzip.compress(b"id;texte\n"), Kind.TABLE),
        ("a.warc.gz", b"\x1f\x8b\xff", Kind.ARCHIVE),
        ("a.xml", b'<?xml version="1.0"?><urlset>', Kind.OTHER),
        ("a.html", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", Kind.OTHER),
        ("a", b"[Musique] Bonjour\0 tout le monde", Kind.TEXT),
        ("a", b"", Kind.TEXT),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_files_are_known_by_their_content_first(tmp_path, name, content, kind):
    (tmp_path / name).write_bytes(content)
    assert kind_of_input(tmp_path / name) is kind
