"""Wikis, Markdown, XML and e-mails."""

import bz2
import json
from email.message import EmailMessage
from html import escape

import pytest

from archives_made import SENTENCES, prose
from motvec.corpus.cache import extraction
from motvec.corpus.readers.wikitext import plain_text


def texts(corpus):
    return [document.text for document in corpus]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("L''''eau''' des [[Fleuve|fleuves]] et des [[lac]]s", "L'eau des fleuves et des lacs"),
        ("l'''Odyssée'' d'''Homère''", "l'Odyssée d'Homère"),
        (
            "{{Infobox|a={{date|1}}|b=[[c|d]]}}\nUn mot<ref name=a/> dit<ref>{{Lien web}}</ref>.",
            "Un mot dit.",
        ),
        ("né le {{date-|3|mai|1901|en sport=1}} au {{s-|XX}}", "né le 3 mai 1901 au XXe siècle"),
        ("{{unité|12|km}}, {{formatnum:1200}} et le {{1er}}", "12 km, 1200 et le 1er"),
        ("{{citation|dans la [[rue|ville]]}} en {{lang|en|jazz}}", "« dans la ville » en jazz"),
        ("[[Fichier:a.jpg|vignette|Le [[pont]]]]Texte[[en:Text]][[Catégorie:A]]", "Texte"),
        (
            "[[Star Wars : un nouvel espoir]] et [https://exemple.fr son site]",
            "Star Wars : un nouvel espoir et son site",
        ),
        ("Avant\n{| class=a\n|-\n| 1\n{|\n| 2\n|}\n|}\nAprès<!-- x -->", "Avant\nAprès"),
        (
            "== Histoire ==\n* un&nbsp;point\n== Voir aussi ==\n* lien\n=== Sites ===\n* autre",
            "Histoire\nun\xa0point",
        ),
    ],
)
def test_wikitext_gives_its_prose(markup, text):
    assert plain_text(markup) == text


def test_a_dump_gives_the_last_revision_of_its_articles(corpus_of):
    def page(space, *revisions, head=""):
        body = "".join(f"<revision><text>{escape(text)}</text></revision>" for text in revisions)
        return f"<page><title>Le village</title><ns>{space}</ns>{head}{body}</page>"

    pages = page(0, SENTENCES[1], f"{SENTENCES[0]}<ref>Note</ref>") + page(1, SENTENCES[2])
    pages += page(0, "#REDIRECTION [[Bourg]]", head='<redirect title="Bourg"/>') + "<page><title>"
    site = "<siteinfo><base>https://exemple.fr/wiki/Accueil</base></siteinfo>"
    corpus = corpus_of(bz2.compress(f'<mediawiki xml:lang="fr">{site}{pages}'.encode()))
    assert [(d.text, d.url) for d in corpus] == [
        (SENTENCES[0], "https://exemple.fr/wiki/Le_village")
    ]
    assert corpus.summary["dropped"] == {"not an article": 1, "redirect": 1, "damaged": 1}


def long_dump():
    articles = ["\n".join(prose(number, 30)) for number in range(300)]
    pages = (f"<page><revision><text>{text}</text></revision></page>\n" for text in articles)
    return articles, f"<mediawiki>{''.join(pages)}</mediawiki>".encode()


@pytest.mark.parametrize(
    ("store", "part_bytes"),
    [
        (bytes, 7001),
        (lambda dump: bz2.compress(dump, 1), 5000),
        (
            lambda dump: b"".join(
                bz2.compress(dump[at : at + 1001]) for at in range(0, len(dump), 1001)
            ),
            60_000,
        ),
    ],
    ids=["plain", "bzip2", "multistream"],
)
def test_a_dump_read_in_spans_gives_each_page_once(corpus_of, monkeypatch, store, part_bytes):
    monkeypatch.setattr(extraction, "PART_BYTES", part_bytes)
    monkeypatch.setattr("motvec.files.bzip2._WINDOW_BYTES", 30_000)
    articles, dump = long_dump()
    corpus = corpus_of(store(dump), assume_french=True)
    assert (texts(corpus), corpus.summary["records"]) == (articles, len(articles))


def test_a_damaged_block_of_a_dump_costs_only_its_pages(corpus_of, monkeypatch):
    monkeypatch.setattr(extraction, "PART_BYTES", 5000)
    articles, dump = long_dump()
    stored = bytearray(bz2.compress(dump, 1))
    stored[len(stored) // 2] ^= 0xFF
    corpus = corpus_of(stored[:-2000], assume_french=True)
    assert 200 < len(found := texts(corpus)) < 270
    assert found == [article for article in articles if article in found]
    assert corpus.summary["dropped"] == {"damaged": 2}


def test_a_cirrussearch_dump(corpus_of):
    rows = [
        json.dumps(row)
        for space, text in enumerate(SENTENCES[:2])
        for row in (
            {"index": {"_type": "_doc", "_id": space}},
            {"namespace": space, "text": f"{text} ↑ Une note", "source_text": SENTENCES[2]},
        )
    ]
    corpus = corpus_of("\n".join(rows).encode())
    assert (texts(corpus), corpus.summary["damaged"]) == (SENTENCES[:1], [])


def test_wikiextractors_output(corpus_of):
    article = '<doc id="1" url="https://exemple.fr/?curid=1" title="A">\n\n{}&lt;br&gt;\n</doc>\n'
    assert (
        texts(corpus_of("".join(map(article.format, SENTENCES)).encode(), "wiki_00")) == SENTENCES
    )


def test_markdown_gives_its_text(corpus_of):
    note = (
        "---\ntitle: brouillon\n---\n# Le _marché_ du village\n\n"
        "Les **producteurs** de [la vallée](a.md)[^1]\n"
        "y vendent `des` œufs. "
        "![photo](a.png)\n\n```\nprint('le marché est ouvert')\n```\n- [x] Venir tôt\n"
    )
    expected = "Le marché du village\nLes producteurs de la vallée y vendent des œufs.\nVenir tôt"
    assert texts(corpus_of(note.encode(), "note.md")) == [expected]


def test_tei_gives_its_text_with_notes_apart(corpus_of):
    content = (
        f"<TEI><teiHeader><p>{SENTENCES[1]}</p></teiHeader><text><body><p><persName>Marie</persName>\n"
        f'trouve au XIX<hi rend="sup">e</hi>&nbsp;siècle<note>{SENTENCES[0]}</note>'
        ' une mai-\n<lb break="no"/>son '
        "<choice><orig>françoise</orig><reg>française</reg></choice><del>rouge</del>.</p>"
        "<s><w>Elle</w><w>l'</w><w>achète</w><w>avec</w><w>son</w><w>frère</w></s></body></text></TEI>"
    )
    corpus = corpus_of(content.encode())
    lines = [
        SENTENCES[0],
        "Marie trouve au XIXe siècle une maison française.",
        "Elle l'achète avec son frère",
    ]
    assert texts(corpus) == ["\n".join(lines)]
    assert "teiHeader" in corpus.summary["fields"][0]["passed_over"]


def test_an_xml_export_gives_its_fields_of_prose(corpus_of):
    ticket = (
        '<ticket motif="{}"><nom>Anne Roy</nom><demande><![CDATA[<p>{}</p>]]></demande></ticket>'
    )
    tickets = ticket.format(*SENTENCES[:2]) + ticket.format(*SENTENCES[2:])
    content = f'<?xml version="1.0" encoding="windows-1252"?>\n<export>{tickets}</export>'
    corpus = corpus_of(content.encode("cp1252"))
    assert texts(corpus) == ["\n".join(SENTENCES[:2]), "\n".join(SENTENCES[2:])]
    assert corpus.summary["fields"][0]["passed_over"] == ["nom"]


def mail(body, subject="RE: Réunion du conseil", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "anne@exemple.fr", subject
    message.set_content(body, **options)
    return message


ASKED = "Le 3 mai 2024 à 10:02, Paul Roy <paul@exemple.fr> a\nécrit :"
OUTLOOK = "De : Paul Roy\nEnvoyé : vendredi 3 mai\nÀ : Anne\nObjet : Réunion\n"


@pytest.mark.parametrize(
    "message",
    [
        mail(
            f"{ASKED}\n> {SENTENCES[1]}\n\n{SENTENCES[0]}\n> {SENTENCES[2]}", cte="quoted-printable"
        ),
        mail(
            f"{SENTENCES[0]}\n\n-----Message d'origine-----\n{OUTLOOK}\n{SENTENCES[1]}",
            charset="cp1252",
        ),
        mail(SENTENCES[0].replace(" jouent ", " jouent\n"), cte="base64"),
        mail(
            f'<p>{SENTENCES[0]}</p><blockquote type="cite">{SENTENCES[1]}</blockquote>',
            subtype="html",
        ),
        mail(f"{OUTLOOK}\n{SENTENCES[0]}", "TR : Réunion du conseil"),
    ],
    ids=["between quotes", "Outlook", "wrapped", "HTML", "forwarded"],
)
def test_an_email_gives_what_its_sender_wrote(corpus_of, message):
    assert texts(corpus_of(message.as_bytes())) == [f"Réunion du conseil\n{SENTENCES[0]}"]


def test_a_mailbox_gives_each_message_and_counts_attachments(corpus_of):
    messages = [mail(sentence, "") for sentence in SENTENCES]
    messages[0].add_attachment(b"%PDF-", "application", "pdf")
    separator = b"From anne@exemple.fr Fri May  3 10:02:00 2024\n"
    corpus = corpus_of(b"\n".join(separator + message.as_bytes() for message in messages))
    assert (texts(corpus), corpus.summary["dropped"]) == (SENTENCES, {"attachment": 1})
