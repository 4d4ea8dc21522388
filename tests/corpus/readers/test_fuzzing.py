"""Whatever is done to a file, its reader counts damage or raises one of motvec's errors."""

import gzip
import io
import json
import random
import zipfile
from collections import Counter

import pytest

import motvec
from archives_made import HTML, SENTENCES, arc_records, page, response
from documents_made import as_parquet, opendocument, pdf, word_file
from motvec.corpus.cache.parts import PartWriter
from motvec.corpus.readers.detection import kind_of_input
from motvec.corpus.readers.dispatch import read_records
from motvec.corpus.readers.reading import Reading
from motvec.corpus.settings import CorpusSettings

pytestmark = pytest.mark.slow

ROUNDS = 60
ROWS = [{"text": text, "url": "https://exemple.fr/", "date": "2024"} for text in SENTENCES]
PAGE = page(f"<h1>Titre</h1><table><tr><td>{SENTENCES[0]}</table><pre>a\nb</pre>", *SENTENCES * 2)
CHUNKED = response(b"%x\r\n%b\r\n0\r\n\r\n" % (len(PAGE), PAGE), HTML, "Transfer-Encoding: chunked")
PIECES = [
    *(b"\0", b"\xff\xfe", b"\r", b"\n", b'"', b";", b"{", b"[" * 2000, b"\\ud800", b"9" * 5000),
    *(b"-1", b"<", b"<frameset>", b"<meta charset=utf-16>", b"<select>", b"&#xD800;", b"\x1f\x8b"),
]


def small_word_file():
    with zipfile.ZipFile(io.BytesIO(word_file())) as package:
        markup = package.read("word/document.xml")
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        package.writestr(zipfile.ZipInfo("word/document.xml"), markup, zipfile.ZIP_DEFLATED)
    return file.getvalue()


FILES = {
    "a.txt": "\n".join(SENTENCES).encode("utf-16"),
    "a.txt.gz": gzip.compress("\n".join(SENTENCES).encode(), mtime=0),
    "a.html": PAGE,
    "a.jsonl": "\n".join(map(json.dumps, ROWS)).encode(),
    "a.csv": "\n".join(["id;texte", *(f'1;"{text}"' for text in SENTENCES)]).encode(),
    "a.parquet": as_parquet(ROWS, row_group_size=2),
    "a.pdf": pdf(SENTENCES),
    "a.docx": small_word_file(),
    "a.json": json.dumps({"data": ROWS}, indent=1).encode(),
    "a.md": "\n\n".join(f"# [{text}](a) **b**" for text in SENTENCES).encode(),
    "a.xml": f"<TEI><p>{'<note>a</note><lb/><sup>e</sup>'.join(SENTENCES)}</p></TEI>".encode(),
    "wiki.xml": b"<mediawiki><page><revision><text>%b</text></revision></page>" % PAGE[30:99],
    "a.eml": f"From: a@exemple.fr\nDate: 3 May 2024 10:02\nSubject: a\n\n{SENTENCES[0]}".encode(),
    "a.odt": opendocument(f"<text:p>{SENTENCES[0]}</text:p>"),
    "a.warc": CHUNKED + response(gzip.compress(PAGE, mtime=0), HTML, "Content-Encoding: gzip"),
    "a.warc.gz": gzip.compress(CHUNKED, mtime=0) * 3,
    "a.arc": b"".join(arc_records(PAGE, PAGE)),
}


def mangled(content, chance):
    content = bytearray(content)
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(content) + 1)
        if chance.random() < 0.5:
            content[start : start + 1] = chance.randbytes(1)
        else:
            content[start : start + chance.choice([0, 4, 99_999])] = chance.choice(PIECES)
    return content


@pytest.mark.parametrize("name", FILES)
def test_a_mangled_file(tmp_path, name):
    chance, path, outcomes = random.Random(name), tmp_path / name, Counter()
    for _ in range(ROUNDS):
        path.write_bytes(mangled(FILES[name], chance))
        writer = PartWriter(name, CorpusSettings())
        try:
            for record in read_records(kind_of_input(path), Reading(path)):
                writer.add(record)
        except motvec.FileError as error:
            outcomes[error.cause] += 1
        writer.save(tmp_path / "part")
        outcomes.update([*writer.header.dropped, *writer.header.dropped_lines])
    assert outcomes, "no damage was noticed"
