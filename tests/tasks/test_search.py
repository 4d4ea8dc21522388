import json
import random
import shutil
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import motvec
import topics
from motvec.tasks.search.index import keyword_scores
from motvec.tasks.search.passages import passages_of
from motvec.tasks.search.terms import keywords_of, stems

FAQ = {
    "colis": "Votre commande est expédiée sous deux jours par le facteur.",
    "argent": "Nous remboursons votre achat sous un mois.",
    "congé": "La salariée licenciée garde ses congés (article L3141-28).",
    "préavis": "Le préavis est fixé par l'article L1234-1, soit 28 jours ou 3141 heures.",
    "saison": "Nous fermons en été.",
    "contact": "Écrivez à zoe.kerbrat@example.org.",
    "en": "Please reset your password.",
}
SMALL = Path(__file__).parents[1] / "stored" / "v1" / "build"


@pytest.fixture(scope="module")
def faq(fr):
    return motvec.build_index(fr, FAQ)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def ids(index, query="chat"):
    return sorted(hit.id for hit in index.search(query, 100))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("livraison du courrier", "colis"),
        ("salarie licencie", "congé"),
        ("PREAVIS", "préavis"),
        ("kerbart", "contact"),
        ("zoe.kerbrat@example.org", "contact"),
        ("L3141-28", "congé"),
        ("l. 1234-1", "préavis"),
        ("été", "saison"),
        ("password", "en"),
    ],
)
def test_a_query_finds_its_document(faq, query, expected):
    hits = faq.search(query, top=3)
    assert (hits[0].id, hits[0].text) == (expected, FAQ[expected])
    assert hits[0].score > hits[1].score >= hits[2].score


def test_accents_and_a_slip_change_nothing(faq):
    assert faq.search("commnde expediee") == faq.search("commande expédiée")


@pytest.mark.slow
def test_keywords_score_as_bm25s_does(monkeypatch):
    import bm25s

    monkeypatch.setattr("motvec.vectors.batches._BATCH_CHARACTERS", 2000)
    monkeypatch.setattr("motvec.tasks.search.postings._MAX_RUNS", 20)
    texts = [" ".join([line] * (1 + n % 3)) for n, line in enumerate(topics.sentences(300))]
    peer = bm25s.BM25(k1=1.2, b=0.6)
    peer.index([stems(keywords_of(text)) for text in texts], show_progress=False)
    expected = peer.get_scores(stems(["chats", "fromage"]))
    found = keyword_scores(motvec.build_index(SMALL, dict(enumerate(texts))), "chats fromage")
    assert expected.any()
    np.testing.assert_allclose(found / found.max(), expected / expected.max(), atol=1e-4)


@given(
    st.lists(st.sampled_from(["Un mot", ". ", "\n", " ", "?!", "x" * 500, "é" * 30])).map("".join)
)
def test_passages_are_the_whole_text(text):
    passages = list(map("".join, passages_of(text)))
    assert "".join(passages) == text
    assert max(map(len, passages)) <= 1800


def test_a_long_document_is_found_by_its_passage(fr):
    lines = list(topics.sentences(4000))
    lines[700] = needle = "Le sous-marin plonge sous la banquise."
    index = motvec.build_index(fr, {"long": " ".join(lines), "court": "Un volcan."})
    first, second = index.search("chat sous-marin banquise")
    assert (first.id, second.id) == ("long", "court")
    assert needle in first.text
    assert len(first.text) < 1400
    assert [hit.id for hit in index.search("chat", 3, per_document=3)] == ["long"] * 3
    assert len(motvec.build_index(fr, {"seul": " ".join(lines)}).search("chat", 4)) == 4


@pytest.mark.slow
def test_every_kind_of_source_keeps_its_ids(tmp_path):
    folder = tmp_path / "docs"
    write(folder / "a" / "note.txt", "Un chat.\n\nUn autre paragraphe.")
    write(folder / "page.html", "<html><body><p>Le chat dort sur le mur.</p></body></html>")
    write(folder / "faq.csv", "question;réponse\nChat ?;Il dort tout le jour.\nChien ?;Il court.")
    write(folder / "sheet.csv", "id,texte\n007,Un chat noir\n007,Un chat gris\n007,Un chat noir")
    rows = [
        {"_id": 0, "title": "Minou", "text": "Un chat"},
        {"url": "http://a.test/", "text": "Le"},
    ]
    write(folder / "rows.jsonl", "\n".join(map(json.dumps, rows)))
    write(folder / "list.json", json.dumps([{"id": 41, "text": "Un chat ici"}, {"id": 42}]))
    pq.write_table(pa.table({"id": [8], "text": ["Un chat là"]}), folder / "rows.parquet")
    write(folder / "vide.txt", "")
    index = motvec.build_index(SMALL, folder, tmp_path / "index")
    assert ids(index) == [
        *("0", "007", "007#2", "41", "8", "docs/a/note.txt", "docs/faq.csv#1", "docs/faq.csv#2"),
        *("docs/page.html", "http://a.test/"),
    ]
    assert index.search("minou")[0] == ("0", pytest.approx(0.5, abs=0.4), "Minou\nUn chat")
    assert index.info()["dropped"] == {"duplicate": 1, "empty": 1, "no text field": 1}
    assert index.info()["renamed"] == 1
    assert str(tmp_path) not in (tmp_path / "index" / "manifest.json").read_text("utf-8")


@pytest.mark.slow
def test_names_titles_and_code_can_be_found(tmp_path):
    rows = (
        "sku;désignation;description;prix\nA1;Perceuse;Elle perce le béton et le bois;9\nA2;Scie;;5"
    )
    write(tmp_path / "catalogue.csv", rows)
    write(tmp_path / "tickets.csv", "réf;objet;message\nC9;Panne;Rien ne va\nC9;Merci;Tout va")
    write(tmp_path / "page.html", "<html><title>Piscine</title><p>Elle ouvre à neuf heures.</p>")
    write(tmp_path / "lisez.md", "---\ntitle: Serveur\n---\n\nLancez :\n\n```\nnginx -s\n```\n")
    index = motvec.build_index(SMALL, list(tmp_path.iterdir()))
    expected = {"perceuse": "A1", "scie": "A2", "panne": "tickets.csv#1", "piscine": "page.html"}
    expected |= {"serveur": "lisez.md", "nginx": "lisez.md"}
    assert {query: index.search(query)[0].id for query in expected} == expected


@pytest.mark.slow
def test_a_corpus_gives_paths_and_urls(tmp_path):
    write(tmp_path / "bail.txt", "Le locataire verse le loyer au début de chaque mois.")
    corpus = motvec.build_corpus(tmp_path / "bail.txt", tmp_path / "corpus")
    assert ids(motvec.build_index(SMALL, corpus)) == ["bail.txt"]


def test_the_id_field_can_be_named(tmp_path):
    table = write(tmp_path / "a.csv", "id,sku,texte\n1,AB-1,Un chat noir\n")
    assert ids(motvec.build_index(SMALL, table, id_field="SKU")) == ["AB-1"]
    with pytest.raises(motvec.MotvecError, match="no field 'code', but 'id', 'sku'"):
        motvec.build_index(SMALL, table, id_field="code")


def test_running_again_takes_in_the_changes(cli, tmp_path):
    for name in ("kept", "edited", "gone"):
        write(tmp_path / "docs" / f"{name}.txt", f"Un chat {name}.")
    cli("index", SMALL, "docs", "-o", "index")
    opened = motvec.load_index("index")
    Path("docs/gone.txt").unlink()
    write(Path("docs/edited.txt"), "Un ornithorynque.")
    write(Path("docs/new.txt"), "Un chien.")
    summary = cli("index", SMALL, "docs", "-o", "index", "--json")
    assert [summary[key] for key in ("documents", "added", "changed", "removed")] == [3, 1, 1, 1]
    shutil.move("index", "moved")
    [hit] = cli("search", "moved", "ornithorynque", "--top", "1", "--json")["results"]
    assert (hit["id"], hit["text"]) == ("docs/edited.txt", "Un ornithorynque.")
    assert opened.search("gone")[0].text == "Un chat gone."
    assert len(list(Path("moved").glob("data-*"))) == 1
    assert "Documents: 3. Passages: 3." in cli("info", "moved")


def test_an_index_is_not_lost_by_mistake(cli):
    write(Path("a.txt"), "Un chat.")
    write(Path("b.txt"), "Un chien.")
    cli("index", SMALL, "a.txt", "-o", "index")
    assert "other sources (a.txt)" in cli("index", SMALL, "b.txt", "-o", "index", status=1)
    other = SMALL.with_name("ngrams")
    assert "another model" in cli("index", other, "a.txt", "-o", "index", status=1)
    write(Path("a.txt"), " ")
    assert "no text to index" in cli("index", SMALL, "a.txt", "-o", "index", status=1)
    assert ids(motvec.load_index("index")) == ["a.txt"]
    cli("index", other, "b.txt", "-o", "index", "--overwrite")
    assert ids(motvec.load_index("index")) == ["b.txt"]


def test_a_damaged_index_is_refused_and_made_again(tmp_path):
    motvec.build_index(SMALL, FAQ, tmp_path)
    next(tmp_path.glob("*/id_ends")).write_bytes(b"")
    with pytest.raises(motvec.FileError, match=r"damaged \(id_ends has 0 bytes"):
        motvec.load_index(tmp_path)
    assert len(motvec.build_index(SMALL, FAQ, tmp_path)) == len(FAQ)


def test_queries_and_documents_with_no_word(faq, tmp_path):
    assert faq.search("?!") == []
    assert ids(motvec.build_index(SMALL, {"a": "***"}, tmp_path)) == ["a"]
    for query, top, cause in [(" ", 1, "empty"), ("a" * 20_001, 1, "20,000"), ("chat", 0, "top")]:
        with pytest.raises(motvec.MotvecError, match=cause):
            faq.search(query, top)
    with pytest.raises(motvec.FileError, match=r"as \{id: text\}"):
        motvec.build_index(SMALL, ["Un texte.", "Un autre."])


def test_the_order_of_the_documents_changes_no_score(fr, faq):
    shuffled = dict(random.Random(0).sample(list(FAQ.items()), len(FAQ)))
    hits = motvec.build_index(fr, shuffled).search("article sur les congés")
    expected = {hit.id: hit.score for hit in faq.search("article sur les congés")}
    assert {hit.id: hit.score for hit in hits} == pytest.approx(expected, abs=1e-5)


def test_evaluate_scores_search_beside_its_two_halves(fr, tmp_path):
    """No query shares a word with its document, so only vectors can find it."""
    [scores] = motvec.evaluate(fr, retrieval=topics.write_retrieval_set(tmp_path))["models"]
    [found] = scores["retrieval"]
    assert found["search"]["ndcg_at_10"] > 0.9 > 0.8 > found["bm25"]["ndcg_at_10"]
