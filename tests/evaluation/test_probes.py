from collections import Counter

import numpy as np

from motvec import Vectors, evaluate, tokenize
from motvec.evaluation.data.questions import probe_pairs, probe_questions


def test_the_probes_are_many_and_distinct():
    probes = probe_questions()
    assert len(set(probes.questions)) == len(probes.questions) == 4400
    assert all(len(set(question)) == 4 for question in probes.questions)
    assert len(set(probes.sections)) == 16


def test_a_word_stands_once_in_its_section_and_is_one_token():
    for section, pairs in probe_pairs().items():
        words = Counter(word for pair in pairs for word in pair)
        assert [word for word, count in words.items() if count > 1] == [], section
        assert tokenize(" ".join(words)) == list(words)


def test_the_forms_have_the_endings_of_their_section():
    endings = {
        "gram-feminine-noun": "e",
        "gram-feminine-adjective": "e",
        "gram-plural-noun": ("s", "x"),
        "gram-plural-adjective": ("s", "aux"),
        "gram-plural-verb": "nt",
        "gram-imperfect": "ait",
        "gram-future": "ra",
        "gram-adverb": "ment",
    }
    pairs = probe_pairs()
    for section, ending in endings.items():
        assert [b for _, b in pairs[section] if not b.endswith(ending)] == []


def test_without_a_file_the_probes_are_asked():
    pairs = probe_pairs()["country-capital"]
    countries = np.eye(len(pairs) + 1)[:-1]
    capitals = countries + np.eye(len(pairs) + 1)[-1]
    words = [a.title() for a, _ in pairs] + [b.title() for _, b in pairs]
    result = evaluate(Vectors(words, np.vstack([countries, capitals])))["models"][0]["analogy"]
    assert result["name"] == "built-in probes"
    assert (result["questions"], result["answered"], result["correct"]) == (4400, 320, 320)
