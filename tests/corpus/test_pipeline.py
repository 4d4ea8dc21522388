import errno
import gzip
import json
import shutil
import unicodedata

import pytest

import motvec
from archives_made import ENGLISH, SENTENCES, page, prose, response
from motvec.corpus import pipeline, shards
from motvec.corpus.cache import extraction, jobs
from motvec.files.folders import read_manifest


@pytest.fixture
def sources(tmp_path):
    folder = tmp_path / "sources"
    folder.mkdir()
    archive = response(page(*SENTENCES[:2])) + response(b"", status="404 Not Found")
    (folder / "a.warc.gz").write_bytes(gzip.compress(archive))
    (folder / "b.html").write_bytes(page(*SENTENCES[1:3]))
    (folder / "c.txt").write_bytes(f"{ENGLISH}\n\n{SENTENCES[0]}\n".encode())
    return folder


@pytest.fixture
def output(tmp_path):
    return tmp_path / "corpus"


@pytest.fixture
def extracted(monkeypatch):
    """The names of the files that this process reads."""
    names, read_records = [], jobs.read_records

    def spy(kind, reading):
        names.append(reading.path.name)
        return read_records(kind, reading)

    monkeypatch.setattr(jobs, "read_records", spy)
    return names


def lines(corpus):
    return [line for document in corpus for line in document.text.split("\n")]


def stored(corpus):
    return [path.read_bytes() for path in [*corpus.shards, *sorted(corpus.path.glob("[!.]*.*"))]]


def test_the_funnel(sources, output):
    corpus = motvec.build_corpus(sources, output)
    assert corpus.summary == {
        "inputs": 3,
        "records": 5,
        "documents": 2,
        "lines": 3,
        "words": 45,
        "dropped": {"HTTP error": 1, "not French": 1, "duplicate": 1},
        "dropped_lines": {"repeated": 2},
        "undecodable_characters": 0,
        "fields": [],
        "damaged": [],
    }
    assert [(document.source, document.text) for document in corpus] == [
        ("sources/a.warc.gz", "\n".join(SENTENCES[:2])),
        ("sources/b.html", SENTENCES[2]),
    ]


def test_repeats_ignore_spacing_and_composition_but_not_case(corpus_of):
    first = SENTENCES[0]
    repeats = [first.replace(" ", "\xa0 "), unicodedata.normalize("NFD", first)]
    corpus = corpus_of("\n".join([first, *repeats, first.upper()]).encode())
    assert lines(corpus) == [first, first.upper()]


@pytest.mark.slow
def test_the_same_bytes_on_every_run_and_with_any_workers(sources, tmp_path, monkeypatch):
    monkeypatch.setattr(extraction, "PART_BYTES", 6000)
    monkeypatch.setattr(shards, "SHARD_BYTES", 10_000)
    trains = [f"Le train numéro {n % 300} entre en gare sur la voie." for n in range(400)]
    (sources / "d.txt").write_bytes("\n\n".join(trains).encode())
    one, again, two = (
        motvec.build_corpus(sources, tmp_path / name, workers=workers)
        for name, workers in [("one", 1), ("again", 1), ("two", 2)]
    )
    assert len(one.shards) > 3
    assert lines(two) == SENTENCES[:3] + trains[:300]
    assert stored(one) == stored(again) == stored(two)


def test_a_rerun_reads_and_writes_nothing(sources, output, extracted):
    def stamps():
        files = output.rglob("[!.]*.*")
        return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}

    motvec.build_corpus(sources, output)
    before = stamps()
    assert len(motvec.build_corpus(sources, output)) == 2
    assert sorted(extracted) == ["a.warc.gz", "b.html", "c.txt"]
    assert stamps() == before


@pytest.mark.parametrize("name", ["nouveau.txt", "c.txt"])
def test_only_a_new_or_changed_input_is_extracted(sources, output, tmp_path, extracted, name):
    motvec.build_corpus(sources, output)
    extracted.clear()
    (sources / name).write_bytes(SENTENCES[3].encode())
    corpus = motvec.build_corpus(sources, output)
    assert extracted == [name]
    assert lines(corpus) == SENTENCES
    assert stored(corpus) == stored(motvec.build_corpus(sources, tmp_path / "fresh"))


def test_removing_an_input_gives_back_the_lines_it_had_first(sources, output, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_BYTES", 1)
    motvec.build_corpus(sources, output)
    (sources / "a.warc.gz").unlink()
    corpus = motvec.build_corpus(sources, output)
    assert lines(corpus) == [*SENTENCES[1:3], SENTENCES[0]]
    assert sorted((output / "shards").iterdir()) == corpus.shards
    assert len(list((output / "cache").rglob("*.0"))) == 2


def test_an_interrupted_run_resumes(sources, output, extracted, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "write_shards", interrupt)
        with pytest.raises(KeyboardInterrupt):
            motvec.build_corpus(sources, output)
    with pytest.raises(motvec.FileError, match="unfinished"):
        motvec.Corpus(output)
    next((output / "cache").rglob("*.0")).write_bytes(b"cut")
    extracted.clear()
    assert lines(motvec.build_corpus(sources, output)) == SENTENCES[:3]
    assert len(extracted) == 1


def test_a_lost_shard_is_made_again_even_without_the_cache(sources, output):
    motvec.build_corpus(sources, output).shards[0].unlink()
    shutil.rmtree(output / "cache")
    assert lines(motvec.build_corpus(sources, output)) == SENTENCES[:3]


def test_odd_files_are_counted_and_stop_nothing(sources, output):
    (sources / "vide.txt").touch()
    (sources / ".cache").touch()
    (sources / "faux.txt.gz").write_bytes(b"\x1f\x8bBonjour tout le monde")
    (sources / "lien").symlink_to("absent")
    (sources / "boucle").symlink_to("boucle")
    summary = motvec.build_corpus(sources, output).summary
    assert (summary["records"], summary["documents"]) == (10, 2)
    assert summary["dropped"].items() >= {"hidden": 1, "empty": 1, "damaged": 3}.items()
    damaged = [f"sources/{name}" for name in ("boucle", "faux.txt.gz", "lien")]
    assert [item["path"] for item in summary["damaged"]] == damaged


def test_a_corpus_is_a_source(sources, output, tmp_path):
    first = motvec.build_corpus(sources, output)
    second = motvec.build_corpus(first, tmp_path / "second")
    assert [(d.text, d.url, d.date) for d in second] == [(d.text, d.url, d.date) for d in first]


def test_an_output_inside_its_source_is_not_read_back(sources):
    first = motvec.build_corpus(sources, sources / "corpus").summary
    assert first["dropped"]["motvec output"] == 1
    assert motvec.build_corpus(sources, sources / "corpus").summary == first


def test_a_source_is_never_its_own_output(sources):
    before = sorted(sources.iterdir())
    with pytest.raises(motvec.FileError, match="its own source"):
        motvec.build_corpus(sources, sources, overwrite=True)
    assert sorted(sources.iterdir()) == before


def test_a_strangers_files_survive(sources, output):
    output.mkdir()
    (output / "thèse.txt").write_bytes(b"Trois ans de travail")
    with pytest.raises(motvec.FileError, match="--overwrite"):
        motvec.build_corpus(sources, output)
    assert [path.name for path in output.iterdir()] == ["thèse.txt"]
    assert len(motvec.build_corpus(sources, output, overwrite=True)) == 2
    assert (output / "thèse.txt").read_bytes() == b"Trois ans de travail"


def test_finding_no_french_is_an_error_that_spares_the_last_corpus(sources, output, tmp_path):
    motvec.build_corpus(sources, output)
    (tmp_path / "english.txt").write_bytes(ENGLISH.encode())
    with pytest.raises(motvec.MotvecError, match=r"Records read: 1 \(not French: 1\)"):
        motvec.build_corpus(tmp_path / "english.txt", output, overwrite=True)
    assert lines(motvec.Corpus(output)) == SENTENCES[:3]


@pytest.mark.parametrize(
    ("options", "redone"),
    [
        ({"keep_near_duplicates": True}, []),
        ({"text_field": "titre"}, ["d.jsonl"]),
        ({"extractor": "precise"}, ["a.warc.gz", "b.html"]),
        ({"keep_contacts": True}, ["a.warc.gz", "b.html", "c.txt", "d.jsonl"]),
    ],
)
@pytest.mark.slow
def test_a_setting_redoes_only_the_inputs_that_it_bears_on(
    sources, output, tmp_path, extracted, options, redone
):
    (sources / "d.jsonl").write_text(json.dumps({"text": ENGLISH, "titre": SENTENCES[3]}))
    motvec.build_corpus(sources, output)
    extracted.clear()
    corpus = motvec.build_corpus(sources, output, **options)
    assert sorted(extracted) == redone
    assert stored(corpus) == stored(motvec.build_corpus(sources, tmp_path / "fresh", **options))
    [(name, value)] = options.items()
    assert read_manifest(corpus.path, "corpus")["settings"][name] in (value, [value])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"extractor": "lent"}, "Unknown extractor 'lent'. Choose from fast, precise"),
        ({"keep_contacts": "non"}, "keep_contacts must be True or False"),
        ({"text_field": 3}, "name of a key or column, not 3"),
        ({"workers": 2, "scheduler": "tcp://127.0.0.1:1"}, "not both"),
    ],
)
def test_bad_settings_are_refused_before_any_work(sources, output, options, message):
    with pytest.raises(motvec.MotvecError, match=message):
        motvec.build_corpus(sources, output, **options)
    assert not output.exists()


def test_short_texts_do_not_vanish_silently(corpus_of, caplog):
    content = f"avis\n{SENTENCES[0]}\nTop !\nXz\nNot bad\n".encode()
    assert corpus_of(content, "avis.csv").summary["dropped"] == {"too short to identify": 2}
    assert "(2). If the sources are all French, pass --assume-french" in caplog.text
    assert lines(corpus_of(content, "avis.csv", assume_french=True))[1:] == [
        "Top !",
        "Xz",
        "Not bad",
    ]


def test_a_kind_of_file_that_is_not_read_gets_the_list_of_those_that_are(corpus_of):
    with pytest.raises(motvec.MotvecError, match=r"not text: 1.*\n.*spreadsheets, PDF"):
        corpus_of(b"{\\rtf1 Bonjour}")


def test_a_users_own_texts_lose_only_what_is_repeated_or_not_french(corpus_of):
    template, own = prose(0), prose(1, 5)
    letters = ["\n".join([*template, line]) for line in own]
    tickets = [
        "Imprimante en panne",
        "Bug export PDF",
        "VPN bloqué",
        "Merci",
        "Facture 2024 erronée",
    ]
    goods = ", ".join(["vis, écrou, rondelle, cheville, équerre, charnière, poignée"] * 4)
    corpus = corpus_of(
        "\n\n".join([*letters, *tickets, goods, "Printer not working", ENGLISH]).encode()
    )
    assert lines(corpus) == [*template, *own, *tickets, goods]


def test_other_sources_replace_a_corpus_only_when_asked(sources, output, tmp_path):
    motvec.build_corpus(sources / "b.html", output)
    (other := tmp_path / "b.html").write_bytes(page(SENTENCES[3]))
    with pytest.raises(motvec.FileError, match=r"other sources \(b.html\).*--overwrite"):
        motvec.build_corpus(other, output)
    assert lines(motvec.Corpus(output)) == SENTENCES[1:3]
    assert lines(motvec.build_corpus([sources, other], output)) == SENTENCES
    assert lines(motvec.build_corpus(other, output, overwrite=True)) == SENTENCES[3:]


def test_a_project_that_was_moved_keeps_its_sources(sources, tmp_path):
    (project := tmp_path / "projet").mkdir()
    motvec.build_corpus(sources.rename(project / "sources"), project / "corpus")
    project = project.rename(tmp_path / "ailleurs")
    assert lines(motvec.build_corpus(project / "sources", project / "corpus")) == SENTENCES[:3]


def test_a_passing_read_error_is_tried_again(sources, output, monkeypatch):
    def failing(kind, reading):
        if reading.path.name == "b.html":
            raise OSError(errno.EIO, "Input/output error")
        return read_records(kind, reading)

    read_records = jobs.read_records
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "read_records", failing)
        assert (
            motvec.build_corpus(sources, output).summary["damaged"][0]["path"] == "sources/b.html"
        )
    corpus = motvec.build_corpus(sources, output)
    assert (lines(corpus), corpus.summary["damaged"]) == (SENTENCES[:3], [])
