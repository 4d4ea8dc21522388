import json
import unicodedata

import pytest

from archives_made import SENTENCES

KEYWORDS = (
    "chaussures femme, sandales cuir, bottines noires, baskets blanches, escarpins rouges, "
    "soldes hiver, livraison gratuite, promotion été, mocassins homme, espadrilles toile, "
    "ballerines vernies, bottes pluie, pantoufles laine, sabots bois"
)
FIGURES = "2019 | 1 204,50 | 13,2 % | 2020 | 1 388,10 | 15,2 % | 2021 | 1 410,00 | 1,6 % | total"
GOOD = {
    "dialogue": ["— Vous partez ?", "— Oui.", "— Quand ?", "— Demain !", "« Déjà… », dit-il."] * 2,
    "elisions": ["J’l’ai qu’d’hier, m’sieur ; c’t’histoire, qu’est-c’qu’elle t’f’rait, hein ?"],
    "verse": ["Le vent", "Se lève", "Souvent", "Sans trêve", "Et la mer", "Se soulève", "L’hiver"],
    "refrain": ["Dansons la ronde, dansons encore,", "Jusqu’au matin, jusqu’à l’aurore !"] * 20,
    "law": [
        "Art. L. 121-4. – Sont interdits :",
        "1° La vente prévue aux articles L. 121-1, L. 121-2 et R. 132-7 ;",
        "2° (Abrogé) ;",
        "3° Le prêt de plus de 1 500 € (loi n° 2016-1321 du 7 octobre 2016).",
    ],
    "recipe": ["250 g de farine", "3 œufs", "50 cl de lait", "1 pincée de sel", "20 g de beurre"],
    "figures": ["Il s’agit des amendements 33, 36, 37, 41, 62, 65, 66, 71, 72, 83, 85, 86 et 88."],
    "quoted": ["Un texte mal décodé montre « Ã© » à la place de la lettre accentuée."],
    "capitals": [sentence.upper() for sentence in SENTENCES],
    "decomposed": [unicodedata.normalize("NFD", sentence) for sentence in SENTENCES],
}


@pytest.fixture
def kept(corpus_of):
    """The lines that a document keeps, and the losses, with no language filter in the way."""

    def build(lines, **options):
        texts = SENTENCES[3][6:], "\n".join(lines)
        content = "\n".join(
            json.dumps({"text": text, "dump": "CC-MAIN"}) for text in texts
        ).encode()
        corpus = corpus_of(content, assume_french=True, **options)
        found = [line for document in corpus for line in document.text.split("\n")][1:]
        return found, corpus.summary["dropped"], corpus.summary["dropped_lines"]

    return build


@pytest.mark.parametrize("genre", GOOD)
def test_french_as_it_is_written_stays(kept, genre):
    assert kept(GOOD[genre])[:2] == (list(dict.fromkeys(GOOD[genre])), {})


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ([KEYWORDS], "word list"),
        (KEYWORDS.split(", "), "word list"),
        ([FIGURES], "mostly symbols"),
        (FIGURES.split(" | "), "mostly symbols"),
        ([" ".join(["Achetez nos montres de luxe à prix cassés !"] * 12)], "repetitive"),
    ],
)
def test_each_poor_document_has_its_reason(kept, lines, reason):
    assert kept(lines) == ([], {reason: 1}, {})
    assert kept(lines, keep_low_quality=True) == (lines, {}, {})


def test_a_poor_line_goes_alone(kept):
    lines = ["Bilan", SENTENCES[0], FIGURES, SENTENCES[1], KEYWORDS, SENTENCES[2], "Un Ã©tÃ©"]
    lost = {"garbled": 1, "mostly symbols": 1, "word list": 1}
    assert kept(lines) == (["Bilan", *SENTENCES[:3]], {}, lost)


def test_a_sentence_outlives_the_table_around_it(kept):
    cells = [f"{number},50 €" for number in range(1000, 1040)]
    assert kept([*cells, SENTENCES[0]]) == ([SENTENCES[0]], {}, {"mostly symbols": 40})
