import gzip

import pytest

import motvec
from archives_made import SENTENCES, page, prose, response
from motvec.corpus.sources import list_inputs, resolve_sources
from motvec.files import folders


def test_each_file_is_listed_once_and_in_order(tmp_path):
    site = tmp_path / "site"
    (site / "b").mkdir(parents=True)
    for name in ("c.txt", "b/été.txt", "a.txt", ".DS_Store"):
        (site / name).touch()
    (site / "b/retour").symlink_to(site)
    (site / "lien.txt").symlink_to(site / "a.txt")
    listing = list_inputs(resolve_sources([site, site / "c.txt"]))
    assert [item.name for item in listing.inputs] == ["site/a.txt", "site/b/été.txt", "site/c.txt"]
    assert listing.skipped == {"hidden": 1}


@pytest.mark.parametrize(
    ("sources", "message"),
    [
        ([], "at least one file"),
        ("absent.warc", "absent.warc: no such file"),
        ("https://exemple.invalid/", "or `motvec crawl` first"),
    ],
)
def test_sources_that_do_not_exist(sources, message):
    with pytest.raises(motvec.MotvecError, match=message):
        resolve_sources(sources)


def test_a_folder_that_cannot_be_read_is_reported_and_the_rest_is_kept(tmp_path, monkeypatch):
    locked = tmp_path / "textes" / "lost+found"
    locked.mkdir(parents=True)
    (locked.parent / "a.txt").write_text("Le chat dort sur le mur du jardin.", "utf-8")
    monkeypatch.setattr("os.access", lambda path, _: path != locked)  # root may read anything
    summary = motvec.build_corpus(locked.parent, tmp_path / "corpus").summary
    assert summary["documents"] == 1
    cause = "a folder that you have no permission to read."
    assert summary["damaged"] == [{"path": "textes/lost+found", "cause": cause}]


def test_a_running_crawl_stands_for_its_closed_archives(tmp_path):
    crawl = tmp_path / "crawl"
    (crawl / "archives").mkdir(parents=True)
    folders.write_manifest(crawl, "crawl", None)
    (crawl / "frontier.sqlite").touch()
    archives = [crawl / "archives" / f"0000{n}.warc.gz.open" for n in (0, 1)]
    for path, sentence in zip(archives, SENTENCES, strict=False):
        path.write_bytes(gzip.compress(response(page(sentence))))
    with pytest.raises(motvec.FileError, match="no closed archive yet"):
        motvec.build_corpus(crawl, tmp_path / "corpus")
    archives[0].rename(archives[0].with_suffix(""))
    corpus = motvec.build_corpus(crawl, tmp_path / "corpus")
    assert [(d.text, d.source) for d in corpus] == [(SENTENCES[0], "crawl/archives/00000.warc.gz")]
    assert corpus.summary["records"] == 1
    assert list_inputs(resolve_sources([crawl])).sources == ["crawl"]


@pytest.mark.slow
def test_a_crawl_is_named_by_its_seeds_as_far_as_a_models_card(tmp_path):
    crawl = tmp_path / "crawl"
    (crawl / "archives").mkdir(parents=True)
    (crawl / "archives/00000.warc.gz").write_bytes(gzip.compress(response(page(*prose(0, 50)))))
    folders.write_manifest(crawl, "crawl", None)
    motvec.build_corpus(crawl, tmp_path / "first")
    folders.write_manifest(crawl, "crawl", {"seeds": "exemple.fr, sites.txt"})
    motvec.build_corpus(crawl, tmp_path / "first")
    (tmp_path / "notes.txt").write_text(SENTENCES[0], "utf-8")
    second = motvec.build_corpus(
        [motvec.Corpus(tmp_path / "first"), tmp_path / "notes.txt"], tmp_path / "second"
    )
    motvec.train(second, preset="fast", dim=8, epochs=1, threads=1).save(tmp_path / "model")
    assert "exemple.fr, sites.txt, notes.txt" in (tmp_path / "model/card.md").read_text("utf-8")
