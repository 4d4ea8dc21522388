"""The records of one input, whatever its kind."""

from importlib import import_module

from motvec.corpus.readers.detection import Kind
from motvec.corpus.readers.reading import Reading, Records
from motvec.corpus.records import Drop, Dropped
from motvec.errors import FileError

# By name, so that each reader's library is imported only for a file that needs it.
_READERS = {
    Kind.ARCHIVE: ("warc", "read_archive"),
    Kind.HTML: ("text", "read_page"),
    Kind.TEXT: ("text", "read_text"),
    Kind.MARKDOWN: ("markdown", "read_markdown"),
    Kind.JSON_LINES: ("json", "read_json_lines"),
    Kind.JSON: ("json", "read_json"),
    Kind.XML: ("xml", "read_xml"),
    Kind.TABLE: ("tables", "read_csv"),
    Kind.SPREADSHEET: ("tables", "read_spreadsheet"),
    Kind.PARQUET: ("parquet", "read_parquet"),
    Kind.MEDIAWIKI: ("mediawiki", "read_dump"),
    Kind.CIRRUS: ("mediawiki", "read_cirrus"),
    Kind.WIKIEXTRACTOR: ("mediawiki", "read_extracts"),
    Kind.MESSAGE: ("mail", "read_message"),
    Kind.MAILBOX: ("mail", "read_mailbox"),
    Kind.PDF: ("pdf", "read_pdf"),
    Kind.DOCX: ("ooxml", "read_word"),
    Kind.PPTX: ("ooxml", "read_slides"),
    Kind.OPENDOCUMENT: ("opendocument", "read_opendocument"),
    Kind.EPUB: ("epub", "read_epub"),
}


def read_records(kind: Kind, reading: Reading) -> Records:
    """Each record, or why it is of no use; then FileError, if the rest cannot be read."""
    if kind is Kind.OTHER:
        yield Dropped(Drop.NOT_TEXT)
    else:
        module, function = _READERS[kind]
        yield from getattr(import_module(f"{__package__}.{module}"), function)(reading)


def up_to_damage(records: Records) -> Records:
    """What comes before a fault, and then the fault."""
    try:
        yield from records
    except FileError as error:
        yield Dropped(Drop.DAMAGED, text=error.cause, cause=error.cause, is_fatal=True)
    except OSError as error:
        cause = f"{error.strerror}. The next run tries it again."
        yield Dropped(Drop.DAMAGED, text=cause, cause=cause, is_fatal=True, is_passing=True)
