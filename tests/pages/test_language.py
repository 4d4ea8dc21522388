import pytest

from archives_made import ENGLISH, SENTENCES
from motvec.pages.language import french_lines


@pytest.mark.parametrize(
    "text",
    [
        *(sentence.upper() for sentence in SENTENCES),
        SENTENCES[0].replace(" ", "\n"),
        "Ordre du jour",
        "Conditions de vente",
        "Description du service",
    ],
)
def test_french_is_kept_as_written(text):
    assert french_lines([text]) == [text]


@pytest.mark.parametrize(
    "text",
    [
        ENGLISH,
        ENGLISH.upper(),
        "Read more",
        "Los pescadores vuelven al puerto antes de la noche, cuando se levanta el viento.",
        "Els pescadors tornen al port abans de la nit, quan s'aixeca el vent.",
        "I pescatori tornano al porto.",
        "12 34 56 78 " * 30,
    ],
)
def test_the_rest_is_dropped(text):
    assert french_lines([text]) == []


def test_foreign_paragraphs_go_and_short_lines_follow_their_document():
    assert french_lines([SENTENCES[0], ENGLISH, "OK", "1914"]) == [SENTENCES[0], "OK", "1914"]
    assert french_lines([ENGLISH, "Read more", "Contact us"]) == []


def test_a_french_paragraph_is_saved_from_a_foreign_page():
    assert french_lines([ENGLISH] * 5 + [SENTENCES[0]]) == [SENTENCES[0]]
