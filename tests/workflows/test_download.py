import gzip
import hashlib
import io
import json
import tarfile
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from filelock import FileLock

import motvec
from capped import bomb
from file_server import serving
from models_made import WORDS, with_ngrams
from motvec import FileError, MotvecError
from motvec.cli.app import main
from motvec.files.downloads import cache_folder
from motvec.files.downloads.catalogue import CATALOGUE, item_for
from motvec.files.downloads.local import url_key

LAYOUTS = {
    "cls": [
        f"cls-acl10-unprocessed/fr/{domain}/{part}.review"
        for domain in ("books", "dvd", "music")
        for part in ("test", "train")
    ],
    "pawsx": [
        f"paws-x/fr/{part}-00000-of-00001.parquet" for part in ("test", "train", "validation")
    ],
    "xnli": [
        "XNLI-1.0/xnli.dev.tsv",
        "XNLI-1.0/xnli.test.tsv",
        "XNLI-MT-1.0/multinli/multinli.train.fr.tsv",
    ],
    "nsd": [
        "WordNet-3.0/dict/index.sense",
        *(f"nsd/{part}.fr.xml" for part in ("semcor", "semeval2013task12", "wngt")),
    ],
    "analogies": ["questions-words-fr.txt"],
}


def stand_in(remote):
    """A file of the official kind and layout."""
    made, text = io.BytesIO(), "été".encode()
    if remote.name.endswith(".zip"):
        with zipfile.ZipFile(made, "w") as archive:
            for name in remote.members:
                archive.writestr(name, text)
    elif remote.members:
        with tarfile.open(fileobj=made, mode=f"w:{remote.name.rpartition('.')[2]}") as archive:
            for member in map(tarfile.TarInfo, remote.members):
                member.size = len(text)
                archive.addfile(member, io.BytesIO(text))
    return made.getvalue() or text


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    """The whole catalogue points here, so that no test can reach a public address."""
    monkeypatch.setenv("MOTVEC_CACHE", str(tmp_path / "cache"))
    with serving(monkeypatch) as server:
        for name, item in CATALOGUE.items():
            files = []
            for remote in item.files:
                content = server.files[remote.name] = stand_in(remote)
                size = remote.size and len(content)
                sha256 = remote.sha256 and hashlib.sha256(content).hexdigest()
                url = f"{server.url}/{remote.name}"
                files.append(replace(remote, url=url, size=size, sha256=sha256))
            monkeypatch.setitem(CATALOGUE, name, replace(item, files=tuple(files)))
        yield server


@pytest.fixture
def packed(server, tmp_path):
    """The address and the digest of a pack."""
    digest = motvec.pack(with_ngrams(), tmp_path / "made", licence="CC BY 4.0")
    server.files["v1/droit.motvec"] = (tmp_path / "made").read_bytes()
    return f"{server.url}/v1/droit.motvec", digest


def cached(folder=""):
    root = cache_folder() / folder
    files = (path for path in root.rglob("*") if path.is_file() and path.suffix != ".lock")
    return sorted(path.relative_to(root).as_posix() for path in files)


def command(capsys, *arguments):
    with pytest.raises(SystemExit) as end:
        main(list(arguments))
    return end.value.code, *capsys.readouterr()


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_data_set_is_fetched_once_into_its_official_layout(server, name):
    assert motvec.download(name) == motvec.download(name) == cache_folder() / "data"
    assert cached() == [f"data/{file}" for file in LAYOUTS[name]]
    assert (cache_folder() / cached()[0]).read_text("utf-8") == "été"
    assert len(server.asked) == len(CATALOGUE[name].files)


def test_a_file_with_another_digest_is_neither_used_nor_kept(server):
    name = "cls-acl10-unprocessed.tar.gz"
    server.files[name] = server.files[name][:-1] + b"!"
    with pytest.raises(FileError, match=rf"/{name}: its SHA-256 digest is \w+, not"):
        motvec.download("cls")
    assert cached() == []


def test_a_failure_stops_no_other_name_and_says_where_a_copy_goes(server, capsys):
    del server.files[name := "cls-acl10-unprocessed.tar.gz"]
    with pytest.raises(SystemExit) as end:
        main(["download", "cls", "analogies"])
    assert (end.value.code, cached("data")) == (1, ["questions-words-fr.txt"])
    assert f"placed at {cache_folder() / 'downloads' / name}" in capsys.readouterr().err


def test_an_interrupted_download_is_resumed_by_the_next_command(server):
    server.files["questions-words-fr.txt"], server.cuts = b"un deux trois quatre", [9, 1, 1]
    with pytest.raises(FileError, match="to resume"):
        motvec.download("analogies")
    assert cached("data") == []
    data = motvec.download("analogies")
    assert (data / "questions-words-fr.txt").read_bytes() == b"un deux trois quatre"
    assert (server.asked[-1][1], cached("downloads")) == ("bytes=8-", [])


def test_a_partial_download_of_motvec_0_1_is_not_spliced_in(server):
    key = url_key(CATALOGUE["analogies"].files[0].url)
    (folder := cache_folder() / "downloads/.partial").mkdir(parents=True)
    (folder / f"{key}-questions-words-fr.txt").write_bytes(b"xx")
    (folder / f"{key}-questions-words-fr.txt.json").write_text('{"version": null, "total": 5}')
    assert (motvec.download("analogies") / "questions-words-fr.txt").read_text("utf-8") == "été"


@pytest.mark.slow
def test_a_bomb_is_refused_and_not_kept(server, tmp_path):
    server.files["mots.vec.gz"] = server.files["WordNet-3.0.tar.bz2"] = bomb(
        b"9 2\nle 1 2\n", b"\n"
    )
    with pytest.raises(FileError, match=r"/mots\.vec\.gz: it expands over 100 times"):
        motvec.download(f"{server.url}/mots.vec.gz")
    assert cached() == []
    with pytest.raises(FileError, match=r"WordNet-3\.0\.tar\.bz2: its SHA-256 digest is"):
        motvec.download("nsd")
    assert cached("downloads") == cached("data/WordNet-3.0") == []


def test_a_page_in_place_of_the_file_is_named(server):
    server.files["questions-words-fr.txt"] = b"<!DOCTYPE html><title>Connexion</title>"
    with pytest.raises(FileError, match="a web page, not the file"):
        motvec.download("analogies")
    assert cached() == []


def test_a_file_placed_by_hand_is_checked_used_and_kept(server):
    content = server.files.pop("cls-acl10-unprocessed.tar.gz")
    place = cache_folder() / "downloads/cls-acl10-unprocessed.tar.gz"
    with pytest.raises(FileError, match="404") as caught:
        motvec.download("cls")
    assert str(caught.value).endswith(f"placed at {place}")
    place.write_bytes(content[:-1])
    with pytest.raises(FileError, match="SHA-256"):
        motvec.download("cls")
    assert place.exists()
    place.write_bytes(content)
    motvec.download("cls")
    assert (cached("data"), place.read_bytes(), len(server.asked)) == (LAYOUTS["cls"], content, 1)


def test_a_mirror_is_a_url_or_a_folder(server, tmp_path):
    server.files["copie/questions-words-fr.txt"] = b"du miroir"
    (tmp_path / "questions-words-fr.txt").write_bytes(b"du dossier")
    for mirror, expected in [(f"{server.url}/copie/", b"du miroir"), (tmp_path, b"du dossier")]:
        data = motvec.download("analogies", mirror=mirror, overwrite=True)
        assert (data / "questions-words-fr.txt").read_bytes() == expected
    assert (tmp_path / "questions-words-fr.txt").exists()


def test_public_vectors_become_a_model_that_has_their_name(server, tmp_path, capsys):
    with_ngrams().save(tmp_path / "v.bin", format="fasttext-bin")
    server.files["cc.fr.300.bin.gz"] = gzip.compress((tmp_path / "v.bin").read_bytes())
    server.files[CATALOGUE["frWac_700_sg"].files[0].name] = b"1 1\ncaf\xc3 \0\0\x80?\n"
    status, out, err = command(capsys, "download", "cc.fr.300", "frWac_700_sg", "--json")
    assert status == 0
    assert [item["licence"] for item in json.loads(out)["downloads"]] == [
        "CC BY-SA 3.0",
        "CC BY 3.0",
    ]
    assert "Licence of cc.fr.300: CC BY-SA 3.0" in err
    assert cached("downloads") == []
    np.testing.assert_allclose(motvec.load("cc.fr.300")["étés"], with_ngrams()["étés"], atol=1e-6)
    assert list(motvec.load("frWac_700_sg")) == [r"caf\xc3"]
    assert "Grave et al., 2018" in command(capsys, "info", "cc.fr.300")[1]


def test_a_pack_is_fetched_by_its_url_and_then_known_by_its_name(server, packed, capsys):
    url, digest = packed
    server.cuts = [1000]
    status, out, err = command(capsys, "download", f"{url}?clé=secret#sha256={digest}")
    assert (status, out) == (0, f"droit: {cache_folder() / 'models/droit'}\n")
    assert "Licence of droit: CC BY 4.0" in err
    assert "secret" not in err
    assert list(motvec.load("droit")) == WORDS
    assert (
        motvec.download(url, sha256=digest.upper()).read_bytes() == server.files["v1/droit.motvec"]
    )
    assert [asked for _, asked in server.asked] == [None, "bytes=999-"]


def test_a_pack_with_another_digest_is_refused(packed):
    with pytest.raises(FileError, match=f"digest is {packed[1]}, not 0000"):
        motvec.download(packed[0], sha256="0" * 64)
    assert cached() == []


def test_a_damaged_pack_is_refused_by_its_own_digests(server, packed, monkeypatch):
    monkeypatch.setattr("motvec.vectors.storage.packs.CHECKED_BYTES", 0)
    row = with_ngrams().matrix[0].tobytes()
    server.files["v1/droit.motvec"] = server.files["v1/droit.motvec"].replace(row, row[::-1])
    with pytest.raises(FileError, match=r"/v1/droit.motvec: .* vectors.npy does not match"):
        motvec.download(packed[0])
    assert cached() == []


def test_another_model_of_the_same_name_needs_overwrite(server, packed):
    server.files["v2/droit.vec"] = "loi 1 2\ndécret 3 4\n".encode()
    server.files["v3/droit.vec"] = b"loi 1 2\nbail 3\n"
    motvec.download(packed[0])
    with pytest.raises(FileError, match="another model has this name"):
        motvec.download(f"{server.url}/v2/droit.vec")
    with pytest.raises(FileError, match=r"v3/droit.vec, line 2: expected 2 numbers"):
        motvec.download(f"{server.url}/v3/droit.vec", overwrite=True)
    assert list(motvec.load("droit")) == WORDS
    motvec.download(f"{server.url}/v2/droit.vec", overwrite=True)
    assert list(motvec.load("droit")) == ["loi", "décret"]
    assert list(motvec.load(motvec.download(packed[0], overwrite=True))) == WORDS


@pytest.mark.parametrize(
    ("end", "name"),
    [("a/..%2F..%2Fdehors.motvec", "dehors"), ("..", "model"), ("é t.vec.gz?x=/y", "é-t")],
)
def test_a_url_cannot_choose_a_path(server, end, name):
    assert item_for(f"{server.url}/{end}").name == name


def test_a_slip_in_any_name_is_found_before_any_download(server, capsys):
    status, _, err = command(capsys, "download", "cls", "xlni")
    assert (status, server.asked) == (1, [])
    assert "'xlni' is neither an http(s) URL nor one of: cls, pawsx, xnli" in err


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("fr_w2v_fl_w5", {}, "no public address"),
        ("analogies", {"sha256": "abc"}, "64 hexadecimal digits"),
        ("cls", {"sha256": "0" * 64}, "digests of its own"),
    ],
)
def test_what_cannot_be_done_is_refused(name, options, cause):
    with pytest.raises(MotvecError, match=cause):
        motvec.download(name, **options)


def test_two_commands_do_not_share_a_download():
    with (
        FileLock(cache_folder() / "downloads/.cls.lock"),
        pytest.raises(MotvecError, match="Another"),
    ):
        motvec.download("cls")


def test_with_no_name_the_names_and_licences_are_listed(capsys):
    rows = command(capsys, "download")[1].splitlines()[1:]
    assert [row.split()[0] for row in rows] == list(CATALOGUE)
    assert "CC BY-NC 4.0" in rows[2]
