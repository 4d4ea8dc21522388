"""A pack: a model folder in a zip archive, uncompressed so that it can be memory-mapped."""

import hashlib
import json
import struct
import zipfile
from pathlib import Path

from motvec.errors import FileError
from motvec.files import folders
from motvec.files.atomic import atomic_write
from motvec.vectors.contents import Contents
from motvec.vectors.storage.parts import (
    MAX_TEXT_BYTES,
    FileSpan,
    Part,
    chunks_of,
    describe,
    parts_of,
    read_parts,
    require_closed,
)

SUFFIX = ".motvec"
DIGESTS = "SHA256SUMS"
CHECKED_BYTES = 1 << 25  # a pack up to this size is checked against its digests on every load

_FORMAT = "motvec-model"
_LOCAL_HEADER = struct.Struct("<4s22x2H")  # the signature; the sizes of the name and extra field
_SIGNATURE = b"PK\x03\x04"
_ALIGNMENT = 64  # as in a .npy file: BLAS is slow, or not used, on rows that are not aligned
_PADDING_FIELD = 0xD935  # the extra field that Android's zipalign pads with
_ZIP64_FIELD_BYTES = 20
_ZIP_ERRORS = (zipfile.BadZipFile, ValueError, KeyError, OSError, OverflowError, RuntimeError)


def is_pack(path: Path) -> bool:
    """Its first member is the manifest."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(_LOCAL_HEADER.size + len(folders.MANIFEST))
    return head.startswith(_SIGNATURE) and head.endswith(folders.MANIFEST.encode())


def write(contents: Contents, path: Path) -> None:
    """The same model always gives the same bytes."""
    text = folders.manifest_text("model", describe(contents))
    members = {folders.MANIFEST: text.encode(errors="backslashreplace"), **parts_of(contents)}
    require_closed(path)
    with atomic_write(path) as file:
        if not file.seekable():
            raise FileError(path, "a pack cannot be written to a pipe. Name a file.")
        with zipfile.ZipFile(file, "w") as archive:
            lines = [
                f"{_add(archive, file.tell(), name, part)}  {name}\n"
                for name, part in members.items()
                if part is not None
            ]
            _add(archive, file.tell(), DIGESTS, "".join(lines).encode())


def _add(archive: zipfile.ZipFile, position: int, name: str, part: Part) -> str:
    """Write a member whose data starts at an aligned offset, and return its digest."""
    member = zipfile.ZipInfo(name)
    member.create_system, member.external_attr = 3, 0o100644 << 16  # a Unix file that all can read
    padding = -(position + _LOCAL_HEADER.size + len(name) + 6 + _ZIP64_FIELD_BYTES) % _ALIGNMENT
    member.extra = struct.pack("<3H", _PADDING_FIELD, 2 + padding, _ALIGNMENT) + bytes(padding)
    digest = hashlib.sha256()
    with archive.open(member, "w", force_zip64=True) as stream:
        for chunk in chunks_of(part):
            digest.update(chunk)
            stream.write(chunk)
    return digest.hexdigest()


def read(path: Path, *, check: bool = False) -> Contents:
    """With `check`, even a large pack is read through and checked against its digests."""
    try:
        with zipfile.ZipFile(path) as archive:
            spans = {member.filename: _span_of(path, member) for member in archive.infolist()}
        if check or path.stat().st_size <= CHECKED_BYTES:
            _verify_digests(spans)
        manifest = json.loads(spans[folders.MANIFEST].read())
    except _ZIP_ERRORS as error:
        cause = "it is cut short" if "not a zip file" in str(error) else error
        raise FileError(path, f"this pack is damaged: {cause}. Download it again.") from error
    if not isinstance(manifest, dict) or manifest.get("format") != _FORMAT:
        raise FileError(path, "this is a zip archive, not a pack. Unpack it.")
    if (version := manifest.get("version")) not in range(1, folders.FORMAT_VERSIONS["model"] + 1):
        raise FileError(path, f"this pack has format version {version}. Upgrade motvec.")
    return read_parts(path, manifest, spans.get)


def _span_of(path: Path, member: zipfile.ZipInfo) -> FileSpan:
    if member.compress_type != zipfile.ZIP_STORED:
        raise FileError(path, "this is a compressed zip archive, not a pack. Unpack it.")
    header = FileSpan(path, member.header_offset, _LOCAL_HEADER.size).read()
    if len(header) < _LOCAL_HEADER.size or not header.startswith(_SIGNATURE):
        raise ValueError(f"{member.filename} is not where it should be")
    start = member.header_offset + len(header) + sum(_LOCAL_HEADER.unpack(header)[1:])
    if start + max(member.file_size, member.compress_size) > path.stat().st_size:
        raise ValueError(f"{member.filename} is cut short")
    if member.filename in (folders.MANIFEST, DIGESTS) and member.file_size > MAX_TEXT_BYTES:
        raise ValueError(f"{member.filename} is over {MAX_TEXT_BYTES:,} bytes")
    return FileSpan(path, start, member.file_size)


def _verify_digests(spans: dict[str, FileSpan]) -> None:
    if DIGESTS not in spans:
        raise ValueError(f"{DIGESTS} is missing")
    if sum(span.size for span in spans.values()) > spans[DIGESTS].file.stat().st_size:
        raise ValueError("its members overlap")
    lines = spans[DIGESTS].read().decode().splitlines()
    expected = {name: digest for digest, _, name in (line.partition("  ") for line in lines)}
    for name in sorted((expected.keys() | spans.keys()) - {DIGESTS}):
        if name not in spans or _digest(spans[name]) != expected.get(name):
            raise ValueError(f"{name} does not match its digest")


def _digest(span: FileSpan) -> str:
    digest = hashlib.sha256()
    for done in range(0, span.size, 1 << 20):
        digest.update(FileSpan(span.file, span.start + done, min(1 << 20, span.size - done)).read())
    return digest.hexdigest()
