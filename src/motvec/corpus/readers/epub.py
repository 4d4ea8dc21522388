"""An e-book: a record for each of its chapters, in reading order."""

import posixpath
from urllib.parse import unquote

from motvec.corpus.readers.markup import parse
from motvec.corpus.readers.reading import Reading, Records
from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped, Record
from motvec.errors import FileError
from motvec.files.zips import open_zip
from motvec.pages.fragments import fragment_text


def read_epub(reading: Reading) -> Records:
    with open_zip(reading.path, "this EPUB file is damaged.") as package:
        index = next(parse(package, "META-INF/container.xml").iter("rootfile")).attrib["full-path"]
        book, rights = parse(package, index), parse(package, "META-INF/encryption.xml")
        locked = {unquote(part.get("URI", "")) for part in rights.iter("CipherReference")}
        addresses = {item.get("id"): unquote(item.get("href", "")) for item in book.iter("item")}
        for chapter in dict.fromkeys(item.get("idref") for item in book.iter("itemref")):
            name = posixpath.join(posixpath.dirname(index), addresses.get(chapter, ""))
            if (name := posixpath.normpath(name)) in locked:
                raise FileError(reading.path, "this EPUB file is locked by DRM.")
            if name not in package.names:
                yield Dropped(Drop.DAMAGED, cause="a chapter is missing.")
            elif package.size(name) > MAX_BODY_BYTES:
                yield Dropped(Drop.TOO_LARGE)
            else:
                yield Record(body=package.read(name, MAX_BODY_BYTES), convert=fragment_text)
