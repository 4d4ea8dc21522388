import json
from collections import Counter

import pytest

from archives_made import SENTENCES, page
from motvec.pages.text import MAX_DEPTH, decode, main_text

PAGE = page(*SENTENCES).decode()


def lines(html):
    return [line.strip() for line in main_text(html).split("\n") if line.strip()]


def test_blocks_separate_words_and_inline_tags_do_not():
    html = "<p>Un</p>deux<div><h4>Trois</h4></div><p><b>B</b>onjour</p>"
    assert lines(html) == ["Un", "deux", "Trois", "Bonjour"]


@pytest.mark.parametrize("depth", [0, 5])
@pytest.mark.parametrize(
    "between",
    [
        "<hr>",
        "<BR/>",
        "<img src=a.png alt=photo>",
        "<svg></svg>",
        "<iframe></iframe>",
        "<label>Nom</label>",
        "<aside>Publicité</aside>",
        "<NAV>Accueil</NAV>",
        "<button>Partager</button>",
        "<div hidden>Secret</div>",
        '<div class="sidebar">Archives</div>',
        "<ul></ul>",
    ],
)
def test_what_is_left_out_leaves_a_gap(between, depth):
    assert main_text("<div>" * depth + f"avant{between}après").split() == ["avant", "après"]


@pytest.mark.parametrize("tag", ["blockquote", "h2", "legend", "li", "menu", "summary", "ul"])
def test_a_block_is_a_line(tag):
    assert lines(f"un<{tag}>deux</{tag}>trois") == ["un", "deux", "trois"]


def test_a_table_has_a_row_a_line():
    html = "avant<table><tr><th>Nom<th>Âge<tr><td>Zoé<td>neuf</table>après"
    assert lines(html) == ["avant", "Nom Âge", "Zoé neuf", "après"]


@pytest.mark.parametrize(
    "split", ["<i>jour</i>", "<a href=a>j</a>our", "<span>jour</span>", "<wbr>jour", "&shy;jour"]
)
def test_a_word_stays_whole(split):
    assert lines(f"<p>Bon{split} à\n  tous</p>") == ["Bonjour à tous"]


@pytest.mark.parametrize("depth", range(5))
def test_a_list_of_text_is_kept_at_any_depth(depth):
    html = "<div>" * depth + "<p>Il faut :</p><ul><li>trois œufs<li>du lait</ul><p>Mélangez.</p>"
    assert lines(html) == ["Il faut :", "trois œufs", "du lait", "Mélangez."]


def test_menus_scripts_and_footers_are_left_out():
    html = (
        "<title>Titre</title><style>p {}</style><ul><li><a href=/>Accueil</a></ul>"
        f"<script>write('<p>Code</p>')</script><p>{SENTENCES[0]}</p><footer>Mentions</footer>"
    )
    assert lines(html) == [SENTENCES[0]]


def test_the_limit_on_nesting():
    assert lines("<div>" * (MAX_DEPTH - 10) + "Bonjour") == ["Bonjour"]
    assert main_text("<div>" * (MAX_DEPTH + 10) + "Bonjour") is None


def test_latin_1_means_windows_1252():
    assert decode(b"c\x9cur d\x92or", "ISO-8859-1") == "cœur d’or"
    assert decode(b"<meta charset=iso-8859-1>c\x9cur d\x92or").endswith(">cœur d’or")


def test_a_true_label_is_believed():
    assert decode("œuf à 2 €".encode("iso-8859-15"), "iso-8859-15") == "œuf à 2 €"


@pytest.mark.parametrize("label", [None, "utf-8", "iso-8859-1", "inconnu"])
@pytest.mark.parametrize("meta", ["", "<meta charset=utf-8>"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_wrong_label_loses_no_accent(encoding, meta, label):
    assert decode((meta + PAGE).encode(encoding), label) == meta + PAGE


@pytest.mark.parametrize("label", [None, "utf-8"])
def test_a_stray_byte_spoils_only_itself(label):
    assert decode(PAGE.encode() + b"caf\xe9 noir", label) == f"{PAGE}caf\ufffd noir"


def test_real_pages_against_their_snippets(data):
    found, asked = Counter(), Counter()
    for name, gold in json.loads((data / "pages/gold.json").read_bytes()).items():
        text = " ".join(main_text(decode((data / "pages" / name).read_bytes())).split())
        for side in ("with", "without"):
            asked[side] += len(gold[side])
            found[side] += sum(" ".join(snippet.split()) in text for snippet in gold[side])
    assert found["with"] / asked["with"] > 0.95
    assert 2 * found["with"] / (asked["with"] + found.total()) > 0.84  # F1
