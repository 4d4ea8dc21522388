"""Files that claim or expand to far more than the memory that loading is given."""

import io
import json
import lzma
import struct
import zipfile

import numpy as np
import pytest

import capped
import motvec
from capped import bomb

pytestmark = pytest.mark.slow

LOAD = """
import motvec
for path in sys.argv[1:]:
    try:
        print(motvec.load(path))
    except motvec.FileError as error:
        print(error)
"""
FASTTEXT = struct.pack("<14id", 793712314, 12, 300, *[5] * 4, 1, 2, 1, 40_000_000, 3, 6, 100, 1e-4)
ONE_WORD = struct.pack("<3i2q3sqb", 1, 1, 0, 9, -1, b"le", 9, 0)


CASES = {
    "billions of rows": (lambda: b"5000000000 2\nle 1 2\n", 0, "says 5000000000 words"),
    "billions of dimensions": (lambda: b"1 5000000000\nle 1 2\n", 0, "5,000,000,000 dimensions"),
    "a line of a gigabyte": (lambda: b"2000 2\n" + b"le 1 2\n" * 999, 1 << 30, "line 1001: the"),
    "a first line of a gigabyte": (lambda: b"le", 1 << 30, "not a vector file"),
    "a word of a gigabyte": (lambda: b"1 300\n", 1 << 30, "word 1 is over 10,000 bytes"),
    "a bomb of one line": (lambda: bomb(b"9 2\nle 1 2\n", b"1"), 0, "the line is over the limit"),
    "a bomb of blank lines": (lambda: bomb(b"9 2\nle 1 2\n", b"\n"), 0, "compression bomb"),
    "a bomb of rows": (lambda: bomb(b"", b"le" + b" 0" * 300 + b"\n"), 0, "compression bomb"),
    "a binary bomb": (
        lambda: bomb(b"999999999 300\n", b"le " + bytes(1200), lzma.compress),
        0,
        "compression bomb",
    ),
    "a fastText bomb": (
        lambda: bomb(FASTTEXT + ONE_WORD + struct.pack("<x2q", 40_000_001, 300), b"\0"),
        0,
        "compression bomb",
    ),
}


def assert_refused(causes):
    """`causes` has the expected message of each file. One process tries them all."""
    done = capped.run(LOAD, *causes)
    assert done.returncode == 0, done.stderr
    for cause, message in zip(causes.values(), done.stdout.splitlines(), strict=True):
        assert cause in message


def test_vector_files_are_refused_under_a_memory_cap(tmp_path):
    for name, (content, padded_to, _) in CASES.items():
        with (tmp_path / name).open("wb") as file:
            file.write(content())
            file.truncate(padded_to or None)  # with zeros that take no room on the disk
    assert_refused({tmp_path / name: cause for name, (*_, cause) in CASES.items()})


def write_pack(path, members, swollen):
    """One member has a gigabyte, so that the pack is too large to be checked against digests."""
    with path.open("wb") as file, zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
            if name == swollen:
                member = archive.getinfo(name)
                member.file_size = member.compress_size = len(content) + (1 << 30)
                archive.start_dir += 1 << 30
    return path


def test_packs_are_refused_under_a_memory_cap(tmp_path):
    motvec.pack(motvec.Vectors(["été", "roi"], [[1, 2], [3, 4]]), tmp_path / "pack")
    with zipfile.ZipFile(tmp_path / "pack") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.dumps(json.loads(members["manifest.json"]) | {"words": 5 << 30})
    header = {"descr": "<f4", "fortran_order": False, "shape": (5 << 30, 2)}
    np.lib.format.write_array_header_1_0(array := io.BytesIO(), header)
    cases = [
        ({}, "manifest.json", "manifest.json is over 67,108,864 bytes"),
        ({}, "SHA256SUMS", "SHA256SUMS is over 67,108,864 bytes"),
        ({}, "words.txt", "words.txt is too large"),
        ({"manifest.json": manifest}, "card.md", "2 words, not 5,368,709,120"),
        ({"vectors.npy": array.getvalue()}, "card.md", "vectors.npy is cut short"),
    ]
    assert_refused(
        {
            write_pack(tmp_path / str(n), members | changed, swollen): cause
            for n, (changed, swollen, cause) in enumerate(cases)
        }
    )
