from types import SimpleNamespace

import pytest

import motvec
from motvec.corpus.records import Document, to_row
from motvec.files.compression import create
from motvec.web import corpus_scan, examples
from motvec.web.examples import find_examples


@pytest.fixture
def corpus_of(tmp_path):
    """A shard for each list of texts."""

    def write(*shards, url=None):
        paths = [tmp_path / f"{number}.jsonl.gz" for number in range(len(shards))]
        for path, texts in zip(paths, shards, strict=True):
            with create(path) as file:
                for text in texts:
                    row = Document(id="0", text=text, url=url, source=path.name, date=None)
                    file.write(to_row(row))
        return SimpleNamespace(shards=paths)

    return write


def quoted(corpus, word, top=5, keep_case=False):
    found = find_examples(corpus, word, top, keep_case)["examples"]
    return ["{before}[{match}]{after}".format(**example) for example in found]


@pytest.mark.parametrize(
    ("word", "text", "shown"),
    [
        ("chat", "Il pleut. Le Chat dort ! Il rêve.", "Le [Chat] dort !"),
        ("chat", "Un titre\nchat perché\nLa suite", "[chat] perché"),
        ("chat", "Voici M. Dupont et son chat. Oui.", "Voici M. Dupont et son [chat]."),
        ("chat", "Il pleut. Chat alors ? « Oui. »", "[Chat] alors ?"),
        ("chat", "Un achat, des chats, un chat-huant.", None),
        ("état", "Vive l’ÉTAT.", "Vive l’[ÉTAT]."),
        ("état", "Un e\u0301tat.", "Un [e\u0301tat]."),
        ("côte", "De ce côté, la cote monte.", None),
        ("cote", "De ce cote\u0301.", None),
        ("être", "Peut-être faut-il d'être là", "Peut-être faut-il d'[être] là"),
        ("il", "Que dit-il ?", "Que dit-[il] ?"),
        ("l'", "Vois l’eau.", "Vois [l’]eau."),
        ("cœur", "Son COEUR bat.", "Son [COEUR] bat."),
        ("œuvre", "Œuvre rare.", "[Œuvre] rare."),
        ("aujourd'hui", "Aujourd' hui, rien.", "[Aujourd' hui], rien."),
        ("permis_d'aménager", "Un permis d’aménager.", "Un [permis d’aménager]."),
        ('a"b', 'Soit a"b ici.', 'Soit [a"b] ici.'),
        ("(a|b)*", "Soit ab ici.", None),
        ("source", "Le nom d'une clé n'est pas du texte.", None),
        ("_", "Rien ici.", None),
    ],
)
def test_a_word_is_found_as_the_tokeniser_finds_it(corpus_of, word, text, shown):
    assert quoted(corpus_of([text]), word) == ([shown] if shown else [])


def test_a_model_that_keeps_case_is_given_that_case(corpus_of):
    corpus = corpus_of(["Les paris sont ouverts.", "Paris est grand."])
    assert quoted(corpus, "Paris", keep_case=True) == ["[Paris] est grand."]


def test_a_long_sentence_is_cut_between_words(corpus_of):
    [shown] = quoted(corpus_of(["très " * 500 + "chat" + " noir" * 500]), "chat")
    assert shown == "… " + "très " * 31 + "[chat]" + " noir" * 31 + " …"


def test_sentences_come_from_every_shard_and_before_headings(corpus_of):
    shards = [
        ["Le chat"] + [f"Le chat {n} dort sur le mur {m}." for m in range(5)] for n in range(10)
    ]
    assert quoted(corpus_of(*shards), "chat", 10) == [
        f"Le [chat] {n} dort sur le mur 0." for n in range(10)
    ]
    assert quoted(corpus_of(shards[0][:3]), "chat")[-1] == "Le [chat]"


def test_a_sentence_is_given_once(corpus_of):
    same = "Le chat dort sur le mur."
    corpus = corpus_of([same, "LE CHAT dort, sur le mur !"], [f"{same} Ce chat a faim le soir."])
    assert quoted(corpus, "chat") == ["Le [chat] dort sur le mur.", "Ce [chat] a faim le soir."]


def test_a_rare_word_is_found_at_the_end_or_the_search_says_it_is_partial(corpus_of, monkeypatch):
    monkeypatch.setattr(corpus_scan, "BLOCK_BYTES", 100)
    corpus = corpus_of(["Rien à voir."] * 50, ["Rien non plus."] * 50 + ["Un hapax."])
    found = find_examples(corpus, "hapax", 5, keep_case=False)
    assert (len(found["examples"]), found["partial"], found["searched"]) == (1, False, 1)
    monkeypatch.setattr(examples, "SEARCH_SECONDS", -1)
    found = find_examples(corpus, "hapax", 5, keep_case=False)
    assert (found["examples"], found["partial"]) == ([], True)
    assert found["searched"] == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(
    ("url", "is_kept"),
    [("HTTP://a.invalid/x", True), ("javascript:alert('http://a')", False), ("//a.invalid", False)],
)
def test_only_a_web_address_is_given(corpus_of, url, is_kept):
    [example] = find_examples(corpus_of(["Un chat."], url=url), "chat", 1, False)["examples"]
    assert example["url"] == (url if is_kept else None)


def test_a_damaged_corpus_is_reported_without_its_path(corpus_of):
    corpus = corpus_of(["Un chat."])
    corpus.shards[0].write_bytes(corpus.shards[0].read_bytes()[:30])
    with pytest.raises(motvec.MotvecError, match=r"^The corpus cannot be read: [^/]+$"):
        find_examples(corpus, "chat", 1, keep_case=False)
