"""The text of a PDF file, a paragraph a line. It needs the `documents` extra."""

from motvec import extras
from motvec.corpus.readers.pdf.lines import Line, read_pages
from motvec.corpus.readers.reading import Reading, Records
from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped, Record
from motvec.errors import FileError
from motvec.files.isolation import isolated


def read_pdf(reading: Reading) -> Records:
    from motvec.corpus.readers.pdf.paragraphs import paragraphs  # not for the child process

    if not extras.is_installed("documents"):
        yield Dropped(Drop.MISSING_EXTRA)
        return
    pages, size, damage = list[list[Line]](), 0, None
    try:
        for page in isolated(read_pages, reading.path):
            if (size := size + sum(len(line.text) + 10 for line in page)) > MAX_BODY_BYTES:
                raise FileError(reading.path, f"it has over {MAX_BODY_BYTES:,} characters.")
            pages.append(page)
    except FileError as error:
        damage = error  # the pages before it are kept
    if any(pages):
        yield Record(body="\n".join(paragraphs(pages)))
    elif not damage:
        yield Dropped(
            Drop.EMPTY, cause="this PDF file has no text. If it is a scan, run OCR first."
        )
    if damage:
        raise damage
