import pytest

import motvec
from motvec.corpus.filters.masking import masked


@pytest.mark.parametrize(
    "number",
    [
        *("01 99 00 12 34", "06.39.98.12.34", "06-39-98-12-34", "0639981234", "01 9900 1234"),
        *("01\xa099\xa000\xa012\xa034", "+33 1 99 00 12 34", "+33 (0)1 99 00 12 34"),
        *("+33639981234", "0033 6 39 98 12 34", "(+33) 6 39 98 12 34", "+33 639 981 234"),
        *("0 800 123 456", "0800 123 456", "0 825 12 34 56", "+262 262 12 34 56"),
        *("02/123.45.67", "0475 12 34 56", "+32 2 123 45 67", "021 123 45 67", "+41 21 123 45 67"),
        *("00 681 72 12 34", "0032 2 123 45 67"),
        *("(514) 555-0142", "514 555-0142", "1-800-555-0142", "+352 621 123 456"),
    ],
)
def test_telephone_numbers(number):
    assert masked(f"Tél.{number}, ou au {number}.") == "Tél.<phone>, ou au <phone>."


@pytest.mark.parametrize(
    "address",
    [
        "marie.dupont@exemple.fr",
        "hélène+info@mairie-d-essai.exemple.fr",
        "contact[at]exemple.fr",
        "contact (arobase) exemple (point) fr",
    ],
)
def test_addresses(address):
    assert masked(f"Écrivez à {address}. Merci") == "Écrivez à <email>. Merci"


def test_contacts_side_by_side():
    line = "75001 01 99 00 12 34 06 39 98 12 34/0639981235 24h/24 <a@exemple.fr>"
    assert masked(line) == "75001 <phone> <phone>/<phone> 24h/24 <<email>>"


@pytest.mark.parametrize(
    "text",
    [
        *("le 01.02.2024", "le 01/02/2024 à 10 h 30", "du 01.02.20-03.04.21", "2024-03-12 08:00"),
        *("le 01-02-2024 10:30", "le 01 02 2024", "1914-1918 1939-1945", "01/02/2024 10.30"),
        *("1 250 000 000 €", "+33 000 000 000 €", "+1 250 000 000 habitants", "0,123456789"),
        *("3.0123456789", "article L. 123-45-67", "loi n° 2016-1321", "pourvoi n° 09-12.345"),
        *("ISBN 978-2-07-036822-8", "ISBN 0-19-852663-6", "ISBN : 0198526636", "9782070368228"),
        *("(ISBN 9780198526636 et 0198526636)", "ISBN-10 0198526636"),
        *("SIRET 732 829 320 00074", "FR76 3000 6000 0112 3456 7890 188", "192.168.01.10"),
        *("commande n° 0123456789", "3 pommes @ 2.50", "@marie sur le réseau", "p. 234-567"),
    ],
)
def test_other_numbers_stay(text):
    assert masked(text) == text


def test_masks_are_single_tokens_and_can_be_turned_off(corpus_of):
    text = "Pour réserver une table, appelez le 01 99 00 12 34 ou écrivez à l’adresse a@exemple.fr."
    [document] = corpus_of(text.encode())
    assert motvec.tokenize(document.text)[5:] == [
        *("le", "<phone>", "ou", "écrivez", "à", "l'", "adresse", "<email>")
    ]
    assert [d.text for d in corpus_of(text.encode(), keep_contacts=True)] == [text]


@pytest.mark.parametrize(
    "number",
    [
        *(
            "FR14 2004 1010 0505 0001 3M02 606",
            "fr1420041010050500013m02606",
            "BE68 5390 0754 7034",
        ),
        *(
            "20041 01005 0500013M026 06",
            "4111 1111 1111 1111",
            "5555-5555-5555-4444",
            "378282246310005",
        ),
        *(
            "2 95 10 99 126 111 93",
            "253072B07300470",
            "756.9217.0769.85",
            "85.07.30-033.28",
            "1234567890066",
        ),
    ],
)
@pytest.mark.parametrize("line", ["Voici {} pour vous.", "({})", "le 12 {} 2024 et", "n°{}"])
def test_an_identifier_that_passes_its_checksum_is_masked(number, line):
    assert masked(line.format(number)) == line.format("<identifiant>")


def test_some_identifiers_need_a_word_before_them():
    for label, number in [("NAS :", "130 692 544"), ("sécurité sociale", "295109912611100")]:
        assert masked(f"{label} {number}") == f"{label} <identifiant>"
        assert masked(f"pièce {number}") == f"pièce {number}"


@pytest.mark.parametrize(
    "part", ["4111 1111 1111 1112", "9111111111111110", "3017620422003", "AB1234567890123456"]
)
def test_part_numbers_stay(part):
    assert masked(f"la pièce {part}.") == f"la pièce {part}."
