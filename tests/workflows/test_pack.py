import hashlib
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import motvec
import topics
from models_made import UNSEEN, WORDS, with_ngrams
from motvec import FileError, MotvecError, Vectors
from motvec.cli.app import main
from motvec.vectors.storage import packs

SMALL = {"sample": 0, "epochs": 2, "threads": 1}


@pytest.fixture
def pack(tmp_path):
    motvec.pack(with_ngrams(), tmp_path / "droit.motvec", description="Le droit", licence="CC0")
    return tmp_path / "droit.motvec"


def test_a_pack_gives_the_models_answers(pack):
    ours, packed = with_ngrams(), motvec.load(pack)
    assert list(packed) == WORDS
    assert packed.info() == ours.info() | {"about": {"description": "Le droit", "licence": "CC0"}}
    for word in [*WORDS, *UNSEEN]:
        assert packed.similar(word) == ours.similar(word)


@pytest.mark.parametrize(
    "command",
    [
        "info MODEL",
        "similar MODEL étés",
        "analogy MODEL le été cœur",
        "similarity MODEL cœur trône",
        "map MODEL été -o carte.svg",
        "evaluate MODEL",
        "convert MODEL -o mots.bin --format fasttext-bin",
    ],
)
@pytest.mark.slow
def test_a_command_says_of_a_pack_what_it_says_of_its_folder(
    tmp_path, monkeypatch, capsys, command
):
    motvec.shrink(with_ngrams(), tmp_path / "folder/droit")
    motvec.pack(tmp_path / "folder/droit", tmp_path / "pack/droit")
    answers = []
    for place in ("folder", "pack"):
        monkeypatch.chdir(tmp_path / place)
        with pytest.raises(SystemExit, match="0"):
            main([*command.replace("MODEL", "droit").split(), "--json"])
        answers.append(json.loads(capsys.readouterr().out) | {"about": None})  # the pack's own
    assert answers[0] == answers[1]


def test_a_pack_is_mapped_where_it_lies_with_its_rows_aligned(pack):
    packed = motvec.load(pack)
    with pack.open("r+b") as file:
        file.seek(pack.read_bytes().index(with_ngrams().matrix.tobytes()))
        file.write(np.float32(7).tobytes())
    assert packed.matrix[0, 0] == 7
    assert packed.matrix.ctypes.data % 64 == 0


def test_unzipped_it_is_a_model_folder_with_its_card_and_digests(pack, tmp_path):
    with zipfile.ZipFile(pack) as archive:
        archive.extractall(out := tmp_path / "out")
    assert motvec.load(out).similar("étés") == with_ngrams().similar("étés")
    assert "Licence            CC0" in (out / "card.md").read_text("utf-8")
    digest = hashlib.sha256((out / "words.txt").read_bytes()).hexdigest()
    assert f"{digest}  words.txt\n" in (out / "SHA256SUMS").read_text()


def test_the_command_prints_a_digest_that_packing_again_repeats(pack, tmp_path, capsys):
    digest = hashlib.sha256(pack.read_bytes()).hexdigest()
    for flags in ([], ["--json"]):
        with pytest.raises(SystemExit):
            main(["pack", str(pack), "-o", str(pack), *flags])
    line, rest = capsys.readouterr().out.split("\n", 1)
    assert line == f"{digest}  {pack}"
    assert json.loads(rest) == {"path": str(pack), "bytes": pack.stat().st_size, "sha256": digest}


@pytest.mark.slow
def test_the_card_names_the_sources_and_nothing_private_goes_in(tmp_path):
    (private := tmp_path / "dupont").mkdir()
    text, terms = topics.write(private / "fermes.txt", 600), ["projet hirondelle", "le chat"]
    motvec.train(text, private / "base", algorithm="cbow", dim=8, terms=terms, **SMALL)
    more = topics.write(private / "marchés.txt", 600, seed=1)
    adapted = motvec.adapt(private / "base", more, private / "adapted", terms=terms, **SMALL)
    assert "hirondelle" in json.dumps(adapted.info())
    assert adapted.info()["training"]["adaptation"]["moved"]

    motvec.pack(private / "adapted", tmp_path / "pack")
    content = (tmp_path / "pack").read_bytes()
    for secret in ("dupont", tmp_path.name, "hirondelle", "court après", "outputs", '"before"'):
        assert secret.encode() not in content
    with zipfile.ZipFile(tmp_path / "pack") as archive:
        card = archive.read("card.md").decode()
    assert "marchés.txt" in card
    assert "fermes.txt" in card
    assert "cheval" in motvec.adapt(tmp_path / "pack", text, **SMALL)


def test_another_tools_file_is_named_as_the_source(tmp_path):
    with_ngrams().save(tmp_path / "frWac.bin", format="word2vec-bin")
    motvec.pack(tmp_path / "frWac.bin", tmp_path / "pack")
    assert motvec.load(tmp_path / "pack").info()["about"] == {"source": "frWac.bin"}


def test_only_a_pack_is_replaced_unasked(pack, tmp_path):
    (tmp_path / "notes").write_text("mes notes")
    with pytest.raises(FileError, match=r"not a pack\. Pass --overwrite"):
        motvec.pack(pack, tmp_path / "notes")
    motvec.pack(pack, tmp_path / "notes", overwrite=True)
    assert (tmp_path / "notes").read_bytes() == pack.read_bytes()


def test_damage_and_later_versions_are_named(pack, monkeypatch):
    whole = pack.read_bytes()
    with monkeypatch.context() as patch:
        patch.setitem(packs.folders.FORMAT_VERSIONS, "model", 9)
        motvec.pack(with_ngrams(), pack)
    for content, cause in [
        (pack.read_bytes(), "droit.motvec: this pack has format version 9"),
        (whole[:-100], "this pack is damaged: it is cut short"),
        (whole.replace(b"fromages", b"dommages"), "words.txt does not match its digest"),
    ]:
        pack.write_bytes(content)
        with pytest.raises(FileError, match=cause):
            motvec.load(pack)


def test_a_compressed_archive_is_never_expanded(tmp_path):
    with zipfile.ZipFile(tmp_path / "pack", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", bytes(10**6))
    with pytest.raises(FileError, match="a compressed zip archive, not a pack"):
        motvec.load(tmp_path / "pack")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")  # NumPy's, on the headers that it half understands
@pytest.mark.parametrize("is_checked", [True, False])
def test_a_damaged_pack_raises_only_our_error(tmp_path, monkeypatch, is_checked):
    monkeypatch.setattr(packs, "CHECKED_BYTES", is_checked * 10**6)
    path = tmp_path / "pack"
    motvec.pack(Vectors(["été", "roi"], [[1, 2], [3, 4]], counts=[2, 1]), path)
    whole = path.read_bytes()

    @settings(max_examples=150)
    @given(st.lists(st.tuples(st.integers(0, len(whole) - 1), st.integers(0, 255)), max_size=3))
    def check(edits):
        content = bytearray(whole)
        for at, byte in edits:
            content[at] = byte
        path.unlink()
        path.write_bytes(content)
        try:
            vectors = motvec.load(path)
        except MotvecError:
            return
        assert vectors.matrix.shape == (2, 2)
        assert not is_checked or vectors["roi"].tolist() == [3, 4]

    check()
