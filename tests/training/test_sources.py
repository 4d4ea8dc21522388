import json
from collections import Counter

import pytest
from xopen import xopen

import motvec
import topics
from motvec.training import sources

LINES = topics.sentences(300)
TEXT = "\n".join(LINES)
EXPECTED = Counter(motvec.tokenize(TEXT))


def trained(material, **options):
    return motvec.train(material, dim=10, epochs=1, min_count=1, sample=0, threads=1, **options)


def counts(material, **options):
    vectors = trained(material, **options)
    return dict(zip(vectors.words, vectors.counts.tolist(), strict=True))


@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2", ".xz", ".zst"])
def test_compression_changes_no_count(tmp_path, suffix):
    with xopen(tmp_path / f"texte.txt{suffix}", "wb", threads=0) as file:
        file.write(TEXT.encode())
    assert counts(tmp_path / f"texte.txt{suffix}") == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.slow
def test_text_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "a.txt").write_text(TEXT, encoding, newline="\r\n")
    assert counts(str(tmp_path / "a.txt")) == EXPECTED


@pytest.mark.parametrize(
    "material",
    [lambda: LINES, lambda: iter(LINES), lambda: (motvec.tokenize(line) for line in LINES)],
    ids=["texts", "one-shot texts", "one-shot lists of words"],
)
def test_sentences_in_memory(material):
    assert counts(material()) == EXPECTED


@pytest.mark.slow
def test_files_folders_rows_and_corpora(tmp_path):
    folder = tmp_path / "mes textes"
    folder.mkdir()
    (folder / "a.txt").write_text("\n".join(LINES[:100]), "utf-8")  # with no final newline
    (folder / "b.txt").write_text("\n".join(LINES[100:200]), "utf-8")
    rows = [json.dumps({"text": line}) for line in LINES[200:]]
    (folder / "c.jsonl").write_text("\n".join([*rows, "{oups"]), "utf-8")
    assert counts(folder.glob("*")) == counts([str(p) for p in folder.iterdir()]) == EXPECTED
    assert counts(motvec.build_corpus(folder, tmp_path / "corpus")) == EXPECTED

    (folder / "photo.png").write_bytes(bytes(range(256)))
    (folder / ".DS_Store").write_bytes(b"")
    assert trained(folder).info()["training"]["dropped_words"] == {
        "files, hidden": 1,
        "files, not text": 1,
        "rows, undecodable": 1,
    }


def test_tokenized_text_is_not_changed():
    text = ["L'Été  l'été\tcoeur ,\xa0;"]
    assert counts(text, tokenized=True) == {"L'Été": 1, "l'été": 1, "coeur": 1, ",\xa0;": 1}
    assert counts(text, keep_case=True) == {"L'": 1, "Été": 1, "l'": 1, "été": 1, "cœur": 1}


def test_spaces_in_a_given_word_become_underscores():
    assert counts([["Le Mans", " ", "gagne"]]) == {"Le_Mans": 1, "gagne": 1}


@pytest.mark.parametrize(("tokenized", "letters"), [(False, 300), (True, 3000)])
def test_glued_words_are_dropped_and_counted(tokenized, letters):
    vectors = trained([f"le chat {'a' * letters} dort"] * 3, tokenized=tokenized)
    assert list(vectors) == ["le", "chat", "dort"]
    assert vectors.info()["training"]["dropped_words"] == {"too long": 3}


def test_stray_bytes_are_counted_and_their_file_is_named(tmp_path, caplog):
    (tmp_path / "a.txt").write_bytes(TEXT.encode() + b" \x81 fin")
    dropped = trained(tmp_path / "a.txt").info()["training"]["dropped_words"]
    assert dropped == {"undecodable characters": 1}
    assert "a.txt: undecodable characters (1)" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"<!doctype html><p>Bonjour</p>", "a web page.*motvec build"),
        (b"WARC/1.1\r\n", "a web archive.*motvec corpus"),
        (b"%PDF-1.7", "a PDF file.*motvec corpus"),
        (b"\xff\xd8\xff", "not a text file"),
        (b"\x1f\x8b\x08\x00", "cut short"),
    ],
)
def test_what_is_not_text_is_refused(tmp_path, content, message):
    (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(motvec.FileError, match=message):
        trained(tmp_path / "a.txt")


@pytest.mark.parametrize(
    "material",
    ["absent.txt", ["absent.txt"], ["mon texte.txt"], [__file__, "mes textes"], "mot " * 999],
)
def test_a_missing_file_is_not_taken_for_a_sentence(material):
    with pytest.raises(motvec.FileError, match="no such file"):
        trained(material)


@pytest.mark.parametrize("odd", [float("nan"), None, b"un chat", ["un", "chat"]])
def test_an_odd_item_is_named(odd):
    with pytest.raises(motvec.MotvecError, match="Sentence 2 is"):
        trained(["Le chat dort.", odd])


@pytest.mark.parametrize("row", [lambda line: {"text": line}, lambda line: (line, "positif")])
def test_rows_of_a_table_are_not_taken_for_lists_of_words(row):
    with pytest.raises(motvec.MotvecError, match=r"Give (its text alone|paths, texts)"):
        trained(map(row, LINES))


def test_a_file_is_read_as_pythons_text_mode_reads_it(tmp_path):
    content = f"\ufeffété\r\nà Noël\r{'é€' * 50_000} \ufeffcœur\n{TEXT}".encode() + b" caf\xc3"
    (tmp_path / "a.txt").write_bytes(content)
    text = sources.open_training_text(tmp_path / "a.txt")
    read = "".join(block.decode() for block in text.blocks)
    assert read == (tmp_path / "a.txt").read_text("utf-8-sig", "ignore") + "\n"
    assert text.skipped == {"undecodable characters": 1}


def test_identifiers_enter_a_vocabulary_only_when_the_text_is_asked_for_as_it_is(tmp_path):
    secrets = {"be68539007547034", "4111111111111111", "0612345678"}
    text = f"{TEXT}\nLe client nous a donné {' et '.join(secrets)} pour la pièce 3017620422003."
    (path := tmp_path / "a.txt").write_text(text, "utf-8")
    for material in (path, text.split("\n"), motvec.build_corpus(path, tmp_path / "masked")):
        assert {*secrets, "3017620422003"} & counts(material).keys() == {"3017620422003"}
    assert secrets.isdisjoint(motvec.adapt(trained(LINES), path, min_count=1, epochs=1).words)
    assert secrets <= counts(path, tokenized=True).keys()
    assert (
        secrets <= counts(motvec.build_corpus(path, tmp_path / "kept", keep_contacts=True)).keys()
    )


def test_markup_is_not_trained_on(tmp_path):
    (tmp_path / "a.md").write_text("\n\n".join(f"[{line}](ancien.md)" for line in LINES), "utf-8")
    assert counts(tmp_path / "a.md") == EXPECTED
