import io
import tarfile
import zipfile

import pytest

from motvec import FileError
from motvec.files.downloads.catalogue import CATALOGUE
from motvec.files.downloads.unpacking import unpack

WANTED = "jeu/fr/test.tsv"


def archive(path, files, links=()):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as made:
            for name, content in files.items():
                made.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        return path
    with tarfile.open(path, f"w:{path.suffix[1:]}") as made:
        for name, target in links:
            link = tarfile.TarInfo(name)
            link.type, link.linkname = tarfile.SYMTYPE, target
            made.addfile(link)
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            made.addfile(member, io.BytesIO(content))
    return path


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir()}


@pytest.mark.parametrize("name", ["a.zip", "a.gz", "a.bz2"])
def test_nothing_but_the_wanted_files_is_written(tmp_path, name):
    others = ["../dehors", str(tmp_path / "absolu"), "jeu/../../loin", "jeu/de/test.tsv"]
    files = dict.fromkeys(others, b"non") | {
        WANTED if name == "a.zip" else f"./{WANTED}": "été".encode()
    }
    unpack(archive(tmp_path / name, files, [("jeu", "..")]), [WANTED], tmp_path / "data")
    assert files_in(tmp_path) == {name, f"data/{WANTED}"}
    assert (tmp_path / "data" / WANTED).read_text("utf-8") == "été"


def test_a_link_is_not_taken_for_a_file(tmp_path):
    path = archive(tmp_path / "a.gz", {"autre": b"non"}, [(WANTED, "../../autre")])
    with pytest.raises(FileError, match=f"the archive has no file {WANTED}"):
        unpack(path, [WANTED], tmp_path / "data")
    assert files_in(tmp_path) == {"a.gz"}


def test_every_archive_has_a_digest_to_keep_a_bomb_from_being_unpacked():
    archives = [file for item in CATALOGUE.values() for file in item.files if file.members]
    assert [len(file.sha256) for file in archives] == [64] * 4
