"""Whatever a list or a table holds, its reader gives a result or one of motvec's errors."""

import gzip
import io
import random
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

import capped
from motvec import MotvecError
from readers import READERS

pytestmark = pytest.mark.slow

PIECES = [
    *(character.encode() for character in '\0\t\n\r ",;|#:<>/@[]{}\\-.0²é\xa0\u2028\ufeff'),
    *(b"\xff", b"\xff\xfe", b"\xc3", b"\\ud800", b"&#0;", b"nan", b"http://", b"xn--", b""),
    *(b"9" * 5000, b"[" * 5000),
]
READ_ALL = """
from pathlib import Path
sys.path.insert(0, sys.argv[1])
from motvec import FileError
from readers import READERS
source = Path(sys.argv[2])
for name, (read, _) in READERS.items():
    source.with_name(name).symlink_to(source)
    try:
        read(source.with_name(name))
    except FileError as error:
        print(error.cause)
"""


def zipped(content):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as file:
        file.writestr(zipfile.ZipInfo("liste.csv"), content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_raises_only_our_errors(tmp_path, name):
    (read, text), path, draw = READERS[name], tmp_path / name, random.Random(0)
    forms = [text.encode()] * 5
    forms += [text.encode("utf-16"), gzip.compress(forms[0], mtime=0), zipped(forms[0])]
    for content in forms[4:]:
        path.write_bytes(content)
        assert read(path)
    for _ in range(250):
        content = bytearray(draw.choice(forms))
        for _ in range(draw.randint(1, 4)):
            at = draw.randrange(len(content) + 1)
            piece = draw.choice(PIECES) if draw.random() < 0.8 else draw.randbytes(1)
            content[at : at + draw.choice([0, 1, len(piece), 9])] = piece
        path.write_bytes(content)
        with suppress(MotvecError):
            read(path)


def write_long_line(file):
    file.write(b"a" * (17 << 20))
    file.truncate(1 << 30)  # with zeros that take no room on the disk


CASES = {
    "a line of a gigabyte": (write_long_line, "over the limit"),
    "a bomb of rows": (lambda file: file.write(capped.bomb(b"", b"un.test\n")), "bomb"),
    "a bomb of blank lines": (lambda file: file.write(capped.bomb(b"", b"\n")), "bomb"),
    "a zip bomb": (lambda file: file.write(zipped(b"un.test\n" * (2 << 20))), "bomb"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_huge_file_is_refused_under_a_memory_cap(tmp_path, case):
    write, cause = CASES[case]
    with (tmp_path / "huge").open("wb") as file:
        write(file)
    done = capped.run(READ_ALL, Path(capped.__file__).parent, tmp_path / "huge")
    assert done.stderr == ""
    assert [cause in line for line in done.stdout.splitlines()] == [True] * len(READERS)


def test_a_table_that_is_wrong_from_its_first_line_is_refused_there(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"chat;chien;7,5\n" * 3_000_000)
    script = "import motvec\nmotvec.evaluate(motvec.Vectors(['a'], [[1]]), analogy=sys.argv[1])"
    assert "a.csv, line 1: " in capped.run(script, tmp_path / "a.csv").stderr
