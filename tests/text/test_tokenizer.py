import unicodedata
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motvec import MotvecError, tokenize
from motvec.text import french
from motvec.text.spelling import APOSTROPHES
from motvec.text.tokenizer import WHITESPACE, Tokenizer

# Pieces that the rules react to: random letters would almost never meet one.
WORDS = """
    aujourd' hui quelqu' un une presqu' île l' qu' jusqu' c'est-à-dire rendez-vous
    -t- -il -ce -là -moi -en -y est que oe œ æ ﬁ u il f d di t é e à ç 1 000 1914
    ' ’ - _ · , . @ % € < > www. http:// <url> a@b.fr
"""
PIECES = [*WORDS.split(), *"   \n\t\xa0\u202f\xad\u0301\u2028"]
french_like = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
any_text = french_like | st.text(max_size=30)
many = settings(max_examples=250)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Le Chat, lui, dort !", "le chat lui dort"),
        ("l’école d'été jusqu'à lorsqu'il", "l' école d' été jusqu' à lorsqu' il"),
        ("presqu'île quelqu'un quelqu'autre", "presqu'île quelqu'un quelqu' autre"),
        ("prud'homme chef-d'oeuvre c'est-à-dire", "prud'homme chef-d'œuvre c'est-à-dire"),
        ("aujourd' hui, quelqu’ un, qu' il", "aujourd'hui quelqu'un qu' il"),
        ("aujourd´ hui quelquʼ une", "aujourd'hui quelqu'une"),
        ("'quelqu'un' 'c'est-à-dire' 'chat'", "quelqu'un c'est-à-dire chat"),
        ("_quelqu'un_ _oedipe_ _foetus_ _www.exemple.fr_", "quelqu'un œdipe fœtus <url>"),
        ("dit-elle, y a-t-il, donne-le-moi", "dit elle y a il donne le moi"),
        ("va-t'en, va-t-en, allez-vous-en", "va t' en va t' en allez vous en"),
        ("qu'est-ce-que est-ce-qu'il", "qu' est ce que est ce qu' il"),
        ("ce jour-là, celui-ci, rendez-vous", "ce jour là celui-ci rendez-vous"),
        (
            "arc-en-ciel Aix-la-Chapelle va-t-en-guerre",
            "arc-en-ciel aix-la-chapelle va-t-en-guerre",
        ),
        ("coeur OEIL oesophage ex æquo ﬁn", "cœur œil œsophage ex aequo fin"),
        ("moelle coexister poète Groenland", "moelle coexister poète groenland"),
        ("c\x9cur d\x92or", "cœur d' or"),
        ("extra\xadordinaire peut\u2011être", "extraordinaire peut-être"),
        ("3,14 12\u202f500\xa0€ 20% 2e covid-19", "3,14 12500 € 20 % 2e covid-19"),
        ("12 500", "12 500"),
        ("en 1998\xa0300 villes", "en 1998 300 villes"),
        ("1914-1918 14/07/1789", "1914 1918 14 07 1789"),
        ("voir https://exemple.fr/a?b=1 ou zoé@exemple.fr.", "voir <url> ou <email>"),
        ("étudiant·e·s", "étudiant·e·s"),
        ("côte côté cote", "côte côté cote"),
        ("… — « » 😀", ""),
    ],
)
def test_rules(text, expected):
    assert tokenize(text) == expected.split()


def test_decomposed_accents_give_one_composed_token():
    assert tokenize("re\u0301union") == ["r\xe9union"]


@pytest.mark.parametrize("case", [str, str.lower, str.upper, str.title])
@pytest.mark.parametrize("apostrophe", ["'", "’"])
def test_compounds_clitics_and_elisions_in_any_case_with_either_apostrophe(case, apostrophe):
    text = case("Peut-être est-ce là-bas qu'il va aujourd'hui").replace("'", apostrophe)
    assert tokenize(text) == ["peut-être", "est", "ce", "là-bas", "qu'", "il", "va", "aujourd'hui"]


def test_case_can_be_kept():
    assert tokenize("L’Oeuvre, DIT-IL", keep_case=True) == ["L'", "Œuvre", "DIT", "IL"]


def test_glued_words_are_dropped_and_counted():
    dropped = Counter()
    assert Tokenizer()(f"avant {'motscollés' * 30} après", dropped) == ["avant", "après"]
    assert dropped == {"too long": 1}


def test_the_longest_word_has_fifty_letters():
    assert tokenize(f"{'a' * 50} {'b' * 51}") == ["a" * 50]


def test_whitespace_rules_split_on_ascii_only_and_change_nothing():
    assert WHITESPACE("L’Été,\t10\xa0000\r\na\u2028b ") == ["L’Été,", "10\xa0000", "a\u2028b"]


def test_rules_of_a_later_version_are_refused():
    with pytest.raises(MotvecError, match="no tokeniser 'french' of version 99"):
        Tokenizer(version=99)


@many
@given(any_text)
@pytest.mark.slow
def test_a_token_is_its_own_token(text):
    for token in tokenize(text):
        assert tokenize(token) == [token]


@many
@given(french_like)
@pytest.mark.slow
def test_tokenising_twice_changes_nothing(text):
    tokens = tokenize(text)
    # Line breaks, since a space between quelqu' and un is closed on purpose.
    assert tokenize("\n".join(tokens)) == tokens


@many
@given(any_text)
@pytest.mark.slow
def test_composed_and_decomposed_text_agree(text):
    composed, decomposed = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    assert tokenize(composed) == tokenize(decomposed) == tokenize(text)


@many
@given(french_like)
@pytest.mark.slow
def test_case_does_not_matter(text):
    assert tokenize(text.upper()) == tokenize(text)
    assert [token.lower() for token in tokenize(text, keep_case=True)] == tokenize(text)


@many
@given(french_like, st.sampled_from(APOSTROPHES))
@pytest.mark.slow
def test_the_apostrophe_does_not_matter(text, apostrophe):
    assert tokenize(text.replace("'", apostrophe)) == tokenize(text)


@many
@given(any_text, st.booleans())
@pytest.mark.slow
def test_each_run_can_be_cut_on_its_own_after_rejoin(text, lowercase):
    """Training relies on this to cut each distinct run once."""
    whole, apart = Counter(), Counter()
    tokens = [
        token
        for run in french.rejoin(text).encode().split()
        for token in french.words(run.decode(), lowercase=lowercase, dropped=apart)
    ]
    assert tokens == Tokenizer(lowercase=lowercase)(text, whole)
    assert apart == whole


@given(st.text("aloeŒœÉé'’,.«\"\xa0 -qu1@\x8c", max_size=14), st.booleans())
def test_the_shortcuts_give_the_words_of_the_rules(text, lowercase):
    runs = french.simplify(text, lowercase=lowercase).split(" ")
    quick = [word for run in runs for word in french.words(run, lowercase=lowercase)]
    assert quick == french.words(f" {text}", lowercase=lowercase)  # a space rules out the shortcut


@given(st.text("aloeŒœÉéwdjm'’,.«\"\xa0 \n-qu1@", max_size=40) | french_like, st.booleans())
def test_runs_cut_together_give_the_words_of_each(text, lowercase):
    runs = text.split(" ")
    alone = [french.words(run, lowercase=lowercase) for run in runs]
    assert list(french.words_of_runs(runs, lowercase=lowercase)) == alone
