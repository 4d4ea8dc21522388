import csv
import gzip
import io
import json
from datetime import datetime

import pytest
from pyarrow import parquet

import motvec
from archives_made import ENGLISH, SENTENCES, prose
from documents_made import as_parquet
from motvec.corpus.readers import rows
from motvec.files.zstandard import zstd

URL, DATE = "https://exemple.fr/", "2024-03-12T08:00:00Z"
HEADERS = {"warc-target-uri": URL, "warc-date": DATE}
REVIEWS = [SENTENCES[0], f'Il a dit : "parfait ; merci".\n{SENTENCES[1]}', SENTENCES[2]]


def texts(corpus):
    return [document.text for document in corpus]


def row(text, **fields):
    return json.dumps({**fields, "text": text}).encode() + b"\n"


def as_json_lines(table):
    return zstd.compress("".join(json.dumps(item) + "\n" for item in table).encode())


def as_csv(table, delimiter=";"):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(table)
    return file.getvalue()


@pytest.mark.parametrize("store", [as_json_lines, as_parquet])
@pytest.mark.parametrize(
    "layout",
    [
        pytest.param({"text": SENTENCES[0], "id": "1", "url": URL, "date": DATE}, id="FineWeb-2"),
        pytest.param({"content": SENTENCES[0], "warc_headers": HEADERS}, id="OSCAR"),
        pytest.param({"text": SENTENCES[0], "meta": {"warc_headers": HEADERS}}, id="OSCAR, hub"),
        pytest.param(
            {"text": SENTENCES[0], "metadata": {"url": URL, "date": DATE}}, id="datatrove"
        ),
        pytest.param({"text": SENTENCES[0], "url": URL, "timestamp": DATE}, id="mC4"),
    ],
)
@pytest.mark.slow
def test_the_layouts_of_public_corpora(corpus_of, store, layout):
    assert [(d.text, d.url, d.date) for d in corpus_of(store([layout]))] == [
        (SENTENCES[0], URL, DATE)
    ]


@pytest.mark.parametrize(("name", "store"), [("a.jsonl", as_json_lines), ("a.parquet", as_parquet)])
def test_another_field_must_be_named(corpus_of, name, store):
    content = store([{"id": "1", "Réponse": SENTENCES[0]}])
    with pytest.raises(motvec.MotvecError, match=r"are 'id', 'Réponse'\. Name .* --text-field"):
        corpus_of(content, name)
    assert texts(corpus_of(content, name, text_field=["corps", "reponse"])) == SENTENCES[:1]


@pytest.mark.parametrize("store", [as_json_lines, as_parquet])
def test_a_dot_leads_into_an_object(corpus_of, store):
    content = store([{"text": SENTENCES[0], "article": {"corps": SENTENCES[1]}}])
    assert texts(corpus_of(content, text_field="article.corps")) == [SENTENCES[1]]


def test_json_lines_count_bad_rows_and_report_the_first(corpus_of):
    bad = b'\n{"text": "Le d\n[1]\n{"titre": "Essai"}\n' + row(None) + row("") + row(ENGLISH)
    corpus = corpus_of(row(SENTENCES[0]) + bad + row(f"{SENTENCES[1]} \ud83d"))
    assert texts(corpus) == [SENTENCES[0], f"{SENTENCES[1]} ?"]
    reasons = {"no text field": 3, "undecodable": 1, "empty": 1, "not French": 1}
    assert corpus.summary["dropped"] == reasons
    assert corpus.summary["damaged"][0]["cause"] == "line 3 is not JSON. Faults in all: 2."


def test_a_cut_is_reported_rather_than_the_half_row_that_it_leaves(corpus_of):
    corpus = corpus_of(gzip.compress(b"".join(map(row, prose(0, 100))))[:-100], "a.jsonl.gz")
    assert texts(corpus)[:50] == prose(0, 50)
    assert corpus.summary["damaged"][0]["cause"].startswith("the compressed data is cut short")


def test_rows_whose_text_is_not_a_string_get_advice(corpus_of):
    with pytest.raises(motvec.MotvecError, match="text must be one string"):
        corpus_of(row(SENTENCES))


@pytest.mark.parametrize("header", [[], [["Client", "Courriel", "Demande", "Réponse"]]])
def test_every_column_of_prose_is_read_and_no_other(corpus_of, header):
    table = [["Anne Roy", "anne@exemple.fr", *prose(n, 2)] for n in range(3)]
    corpus = corpus_of(as_csv(header + table).encode(), "tickets.csv")
    assert texts(corpus) == ["\n".join(cells[2:]) for cells in table]


def test_a_table_without_prose_is_refused_and_none_of_its_cells_quoted(corpus_of):
    table = [[n, "Anne Roy", f"anne{n}@exemple.fr"] for n in range(3)]
    with pytest.raises(motvec.MotvecError, match="no column holds prose") as refusal:
        corpus_of(as_csv(table).encode(), "clients.csv")
    assert "anne" not in str(refusal.value).lower()


def test_one_column_keeps_its_commas(corpus_of):
    lines = [f"Bref, {SENTENCES[0]}", f"Eh bien, oui, {SENTENCES[1]}", SENTENCES[2]]
    assert texts(corpus_of("\n".join(["Avis", *lines]).encode(), "avis.csv")) == lines


def test_json_lines_that_begin_with_a_comment_are_not_read_as_prose(corpus_of):
    corpus = corpus_of(b"// export du matin\n" + row(SENTENCES[0]), "export.jsonl")
    assert (texts(corpus), corpus.summary["dropped"]) == ([SENTENCES[0]], {"undecodable": 1})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", row(SENTENCES[0] * 9) + row(SENTENCES[1])),
        ("a.csv", f"id;texte\n1;{SENTENCES[0] * 9}\n2;{SENTENCES[1]}".encode()),
        ("a.csv", f'id;texte\n1;"{SENTENCES[0] * 9}"\n2;{SENTENCES[1]}'.encode()),
    ],
    ids=["JSON Lines", "CSV", "quoted CSV"],
)
def test_a_row_over_the_limit_does_not_hide_the_next(corpus_of, monkeypatch, name, content):
    monkeypatch.setattr(rows, "MAX_BODY_BYTES", 200)
    corpus = corpus_of(content, name)
    assert (texts(corpus), corpus.summary["dropped"]) == ([SENTENCES[1]], {"too large": 1})


TABLE = [["N°", "Avis", "Note"], *([n, text, "4,5"] for n, text in enumerate(REVIEWS))]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(as_csv(TABLE).encode("cp1252"), id="French Excel"),
        pytest.param(as_csv(TABLE).encode("utf-8-sig"), id="French Excel, UTF-8"),
        pytest.param(as_csv(TABLE, "\t").encode("utf-16"), id="Unicode text"),
        pytest.param(as_csv(TABLE, ",").encode(), id="commas"),
        pytest.param(f"sep=;\r\n{as_csv(TABLE)}".encode(), id="hint"),
        pytest.param(f"Avis;;\r\n;;\r\n{as_csv(TABLE)};;\r\n".encode(), id="title, empty rows"),
        pytest.param(as_csv([["Texte"], *zip(REVIEWS)]).encode(), id="one column"),
        pytest.param(as_csv([["Texte"], *zip(REVIEWS)], ",").encode(), id="one column, quoted"),
    ],
)
def test_a_table_as_spreadsheets_save_it(corpus_of, content):
    corpus = corpus_of(content, "avis.csv")
    assert (texts(corpus), corpus.summary["records"]) == (REVIEWS, 3)


def test_a_stray_quote_or_delimiter_costs_its_row_at_most(corpus_of):
    lines = ["id;texte", f'1;"{SENTENCES[0]}', f"2;{SENTENCES[1]}", f'3;"Vite" ! {SENTENCES[2]}']
    lines += ["4;Trop cher ; je ne reviendrai pas.", f'5;"{SENTENCES[3]}"']
    corpus = corpus_of("\n".join(lines).encode(), "avis.csv")
    assert texts(corpus) == [f'"{SENTENCES[0]}', SENTENCES[1], lines[3][2:], SENTENCES[3]]
    [damage] = corpus.summary["damaged"]
    assert damage["cause"].startswith("line 5: expected 2 fields, found 3.")


def test_parquet_types(corpus_of):
    table = [{"text": SENTENCES[0].encode(), "date": datetime(2024, 3, 12)}, {"text": None}]
    corpus = corpus_of(as_parquet(table))
    assert [(d.text, d.date) for d in corpus] == [(SENTENCES[0], "2024-03-12T00:00:00")]
    assert corpus.summary["dropped"] == {"no text field": 1}


def test_a_damaged_row_group_hides_none_after_it(corpus_of):
    content = bytearray(as_parquet([{"text": line} for line in prose(0, 6)], row_group_size=2))
    column = parquet.read_metadata(io.BytesIO(content)).row_group(1).column(0)
    content[column.dictionary_page_offset : column.data_page_offset] = b"\xff" * (
        column.data_page_offset - column.dictionary_page_offset
    )
    corpus = corpus_of(content)
    assert texts(corpus) == prose(0, 6)[:2] + prose(0, 6)[4:]
    assert corpus.summary["damaged"][0]["cause"].startswith("row group 1, of 2 rows, is damaged")
    with pytest.raises(motvec.MotvecError, match="not a whole Parquet file"):
        corpus_of(content[:-20])
