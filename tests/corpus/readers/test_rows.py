import csv
import gzip
import io
import json
from datetime import datetime

import pytest
from pyarrow import parquet

import motvec
from archives_made import ENGLISH, SENTENCES, prose
from documents_made import as_parquet, opendocument, spreadsheet
from motvec.corpus.readers import json as json_reader
from motvec.corpus.readers import tables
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
def test_every_field_of_prose_is_read_unless_some_are_named(corpus_of, name, store):
    content = store(
        [{"id": 1, "Réponse": SENTENCES[0], "suite": [{"par": "Anne Roy", "dit": SENTENCES[1]}]}]
    )
    corpus = corpus_of(content, name)
    assert texts(corpus) == ["\n".join(SENTENCES[:2])]
    told = {"read": ["Réponse", "suite.dit"], "passed_over": ["id", "suite.par"]}
    assert corpus.summary["fields"] == [{"path": name, "files": 1, **told}]
    assert texts(corpus_of(content, name, text_field=["corps", "reponse"])) == SENTENCES[:1]
    with pytest.raises(motvec.MotvecError, match=r"under 'corps'; the fields are 'id', 'Réponse'"):
        corpus_of(content, name, text_field="corps")


@pytest.mark.parametrize("store", [as_json_lines, as_parquet])
def test_a_dot_leads_into_an_object(corpus_of, store):
    content = store([{"text": SENTENCES[0], "article": {"corps": SENTENCES[1]}}])
    assert texts(corpus_of(content, text_field="article.corps")) == [SENTENCES[1]]


def test_json_lines_count_bad_rows_and_report_the_first(corpus_of):
    bad = b'\n{"text": "Le d\n[1]\n{"nom": "Essai"}\n' + row(None) + row("") + row(ENGLISH)
    corpus = corpus_of(row(SENTENCES[0]) + bad + row(f"{SENTENCES[1]} \ud83d"))
    assert texts(corpus) == [SENTENCES[0], f"{SENTENCES[1]} ?"]
    reasons = {"no text field": 2, "undecodable": 1, "empty": 2, "not French": 1}
    assert corpus.summary["dropped"] == reasons
    assert corpus.summary["damaged"][0]["cause"] == "line 3 is not JSON."


def test_a_cut_is_reported_rather_than_the_half_row_that_it_leaves(corpus_of):
    corpus = corpus_of(gzip.compress(b"".join(map(row, prose(0, 100))))[:-100], "a.jsonl.gz")
    assert texts(corpus)[:50] == prose(0, 50)
    assert corpus.summary["damaged"][0]["cause"].startswith("the compressed data is cut short")


@pytest.mark.parametrize("header", [[], [["Client", "Courriel", "Demande", "Réponse"]]])
def test_every_column_of_prose_is_read_and_no_other(corpus_of, header):
    table = [["Anne Roy", "anne@exemple.fr", *prose(n, 2)] for n in range(3)]
    corpus = corpus_of(as_csv(header + table).encode(), "tickets.csv")
    assert texts(corpus) == ["\n".join(cells[2:]) for cells in table]


def test_a_table_without_prose_is_refused_and_none_of_its_cells_quoted(corpus_of):
    table = [[n, "Anne Roy", f"anne{n}@exemple.fr"] for n in range(3)]
    with pytest.raises(motvec.MotvecError, match="no field holds prose") as refusal:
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
    for reader in (json_reader, tables):
        monkeypatch.setattr(reader, "MAX_BODY_BYTES", 200)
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
    assert corpus.summary["dropped"] == {"empty": 1}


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


def test_a_comment_far_down_an_empty_column_is_read(corpus_of):
    table = [
        ["id", "ville", "précision"],
        *([n, "Pau", ""] for n in range(300)),
        [300, "Pau", SENTENCES[0]],
    ]
    corpus = corpus_of(as_csv(table).encode(), "a.csv")
    assert (texts(corpus), corpus.summary["fields"][0]["read"]) == ([SENTENCES[0]], ["précision"])


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (
            "<p>Merci <b>beau</b>coup&nbsp;à vous</p><p>et à l&#39;équipe</p>",
            "Merci beaucoup à vous\net à l'équipe",
        ),
        ("Merci <b>à vous</b>\net à l'équipe<br>de nuit", None),
        ("Caf&eacute; &amp; th&eacute; pour la R&D", "Café & thé pour la R&D"),
        ("La balise <div> échoue si a < b et b > c", "La balise <div> échoue si a < b et b > c"),
    ],
)
def test_html_in_a_cell_gives_its_text(corpus_of, cell, text):
    [found] = texts(corpus_of(as_csv([["id", "texte"], [1, cell]]).encode(), "a.csv"))
    assert found == (text or "Merci à vous et à l'équipe\nde nuit")


def test_every_visible_sheet_of_a_workbook_is_a_table(corpus_of):
    sheets = {"Avis": [["Bilan"], [], *TABLE], "Vide": [], "Suite": [["Texte"], [SENTENCES[3]]]}
    corpus = corpus_of(spreadsheet(sheets | {"_Caché": [["Texte"], prose(0, 1)]}))
    assert (texts(corpus), corpus.summary["dropped"]) == ([*REVIEWS, SENTENCES[3]], {"hidden": 1})


def test_a_libreoffice_sheet(corpus_of):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(text)}</table:table-row>" for text in SENTENCES)
    content = opendocument(f'<table:table table:name="a">{rows}</table:table>', "spreadsheet")
    assert texts(corpus_of(content)) == SENTENCES


SQUAD = {
    "version": "1.1",
    "data": [
        {
            "title": "Village",
            "paragraphs": [{"context": context, "qas": [{"id": "q", "question": question}]}],
        }
        for context, question in (SENTENCES[:2], SENTENCES[2:])
    ],
}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    ("content", "documents"),
    [
        (SQUAD, ["\n".join(SENTENCES[:2]), "\n".join(SENTENCES[2:])]),
        (SENTENCES, SENTENCES),
        ([{"note": float("nan"), "avis": text} for text in SENTENCES], SENTENCES),
        (
            {f"a{n}@exemple.fr": {"dit": text} for n, text in enumerate(SENTENCES)},
            ["\n".join(SENTENCES)],
        ),
    ],
    ids=["SQuAD", "strings", "NaN", "by key"],
)
def test_json_of_any_shape(corpus_of, content, documents, indent):
    corpus = corpus_of(json.dumps(content, indent=indent).encode())
    assert texts(corpus) == documents
    assert "exemple" not in json.dumps(corpus.summary)


@pytest.mark.parametrize(
    ("end", "cause"), [("", "cut short"), (",[" + "[" * 200, "nested over 100")]
)
def test_json_keeps_the_rows_before_its_damage(corpus_of, end, cause):
    corpus = corpus_of((json.dumps([{"text": text} for text in SENTENCES])[:-1] + end).encode())
    assert texts(corpus) == SENTENCES
    assert cause in corpus.summary["damaged"][0]["cause"]
