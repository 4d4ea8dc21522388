"""Small documents, spreadsheets and Parquet files."""

import io
import zipfile

import docx
import openpyxl
import pyarrow
from pyarrow import parquet

from archives_made import SENTENCES


def pdf(lines):
    return pdf_of(printed(lines))


def printed(lines, top=780, left=50, size=10):
    shown = b" ".join(b"<%s> Tj T*" % line.encode("cp1252").hex().encode() for line in lines)
    return b"BT /F %d Tf 12 TL %d %d Td %s ET " % (size, left, top, shown)


def pdf_of(*pages, filters=b"[]"):
    kids = b" ".join(b"%d 0 R" % (4 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for stream in pages:
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents %d 0 R"
            b"/Resources<</Font<</F 3 0 R>>>>>>" % (len(objects) + 2),
            b"<</Length %d/Filter%s>>stream\n%s\nendstream" % (len(stream), filters, stream),
        ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % item for item in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<</Root 1 0 R>>\n%%EOF\n"


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        for name, content in members.items():
            package.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()


def spreadsheet(sheets):
    """Each is a list of rows, or cells by their names. An underscore hides a sheet."""
    book = openpyxl.Workbook()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name.startswith("_") else "visible"
        for place, value in cells.items() if isinstance(cells, dict) else enumerate(cells):
            sheet.append(value) if isinstance(place, int) else sheet.__setitem__(place, value)
    book.save(file := io.BytesIO())
    return file.getvalue()


def opendocument(body, kind="text", styles=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}>"
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    )
    media = f"application/vnd.oasis.opendocument.{kind}"
    return zipped({"mimetype": media, "META-INF/manifest.xml": "<a/>", "content.xml": content})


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
