import gzip
import io
import zipfile

import pytest

import motvec
from documents_made import spreadsheet
from motvec import FileError
from motvec.crawler.seed_files import entries
from motvec.files import lines
from motvec.files.lines import read_lines, read_text
from motvec.training.terms import read_terms


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


@pytest.fixture
def write(tmp_path):
    def write(content):
        (tmp_path / "liste").write_bytes(content)
        return tmp_path / "liste"

    return write


def test_lines_end_as_on_any_system_and_may_reach_the_limit(write):
    path = write("été\r\n\r\n \rhiver\nun\u2028an\ncœurs".encode())
    assert list(read_lines(path, max_length=5)) == ["été", "", " ", "hiver", "un\u2028an", "cœurs"]
    with pytest.raises(FileError, match="line 4: over the limit of 4 characters a line"):
        list(read_lines(path, max_length=4))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_zip_of_one_file_is_decoded_as_any_other(write, encoding):
    text = "mot;clé\ncœur;été\n"
    path = write(zipped({"Liste.CSV": text.encode(encoding), "__MACOSX/._Liste.CSV": b"\0"}))
    assert read_text(path) == text


REFUSED = {
    "too long": (b"un mot\n" * 20, "limit of 100 bytes"),
    "xlsx": (zipped({"xl/workbook.xml": "<a/>"}), "not a text file"),
    "xls": (b"\xd0\xcf\x11\xe0\0\0\0\x81", "not a text file"),
    "two files": (zipped({"a.csv": "un", "b.csv": "deux"}), "not a text file"),
    "cut zip": (zipped({"a.csv": "un"})[:-30], "nor a whole zip of one"),
    "bzip2 in a zip": (zipped({"a.csv": "un"}, zipfile.ZIP_BZIP2), "unusual compression"),
    "cut gzip": (gzip.compress(b"un mot\n")[:-6], "cut short"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_cannot_be_read_whole_is_refused(write, monkeypatch, case):
    monkeypatch.setattr(lines, "MAX_FILE_BYTES", 100)
    content, cause = REFUSED[case]
    with pytest.raises(FileError, match=cause):
        read_text(write(content))


def test_what_is_not_a_file_is_named(tmp_path):
    for path, cause in [(tmp_path / "absent", "no such file"), (tmp_path, "not a regular file")]:
        with pytest.raises(FileError, match=cause):
            read_text(path)


def test_a_spreadsheet_serves_for_pairs_terms_and_seeds(write, caplog):
    pairs = [
        ["mot 1", "mot 2", "note"],
        ["chat", "chien", 7.5],
        ["chat", "pain", 1],
        ["chien", "pain", 2],
    ]
    vectors = motvec.Vectors(["chat", "chien", "pain"], [[1, 0], [3, 1], [0, 1]])
    book = write(spreadsheet({"_Ancien": [["a"]], "Paires": pairs, "Notes": [["b"]]}))
    [result] = motvec.evaluate(vectors, pairs=book)["models"][0]["pairs"]
    assert (result["pairs"], result["spearman"]) == (3, pytest.approx(1))
    assert "only the first is read" in caplog.text
    terms = ["carte grise", "liberté, égalité"]
    assert read_terms(write(spreadsheet({"A": [[None, term] for term in terms]}))) == tuple(terms)
    sites = [["nom", "site"], ["J.Martin", "exemple.fr"]]
    assert [entry.address for entry in entries(write(spreadsheet({"A": sites})))] == ["exemple.fr"]
