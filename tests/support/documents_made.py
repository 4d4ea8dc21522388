"""Small PDF, Word and Parquet files."""

import io

import docx
import pyarrow
from pyarrow import parquet

from archives_made import SENTENCES


def pdf(lines):
    shown = b" ".join(b"<%s> Tj T*" % line.encode("cp1252").hex().encode() for line in lines)
    stream = b"BT /F 10 Tf 12 TL 50 780 Td %s ET" % shown
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R"
        b"/Resources<</Font<</F 5 0 R>>>>>>",
        b"<</Length %d>>stream\n%s\nendstream" % (len(stream), stream),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % item for item in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<</Root 1 0 R>>\n%%EOF\n"


def word_file():
    document = docx.Document()
    paragraph = document.add_paragraph(SENTENCES[0][:5])
    paragraph.add_run(SENTENCES[0][5:]).bold = True
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, SENTENCES[1:3], strict=True):
        cell.text = text
    document.add_paragraph(SENTENCES[3])
    document.save(file := io.BytesIO())
    return file.getvalue()


def as_parquet(table, **options):
    parquet.write_table(pyarrow.Table.from_pylist(table), file := io.BytesIO(), **options)
    return file.getvalue()
