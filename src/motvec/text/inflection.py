"""The regular inflections of French, by their endings. Spelling alone proves no kinship."""

import re
from collections.abc import Callable
from itertools import product

# In each family the first ending is the dictionary's, and a dash is no ending.
_NOMINAL = """
    - s e es; eau eaux elle elles; au aux; eu eux; ou oux; al aux ale ales; ail aux;
    el els elle elles; eil eils eille eilles; er ers ère ères; eur eurs euse euses;
    teur teurs trice trices; eux euse euses; f fs ve ves; n ns nne nnes; t ts tte ttes;
    et ets ète ètes; c cs que ques che ches; g gs gue gues; s sse sses
"""
_FUTURE = "ai as a ons ez ont ais ait ions iez aient".split()  # noqa: SIM905
_PAST = "ons ez ent ais ait ions iez aient ant"
_VERBAL = {
    "er": f"e es {_PAST} é ée és ées ai a âmes èrent ât",
    "ir": f"is it i ie ies irent e es {_PAST} isse " + " ".join(f"iss{e}" for e in _PAST.split()),
    "re": f"- s t e {_PAST} u ue us ues it irent",
}
_FAMILIES = [family.split() for family in _NOMINAL.split(";")] + [
    [infinitive, *endings.split(), *(infinitive.rstrip("e") + ending for ending in _FUTURE)]
    for infinitive, endings in _VERBAL.items()
]
_MIN_STEM = 2
_COMMON_ENDINGS = {"", "s", "t", "e", "es", "i", "u"}
# Stems of verbs in -er that change: lever and lève, placer and plaçons, payer and paie.
_ALTERNATIONS = [
    (re.compile(pattern), replacements.split())
    for pattern, replacements in {
        r"[eéè](?=[^aeéèiouy]{1,2}$)": "e é è",
        r"(?<=e)ll?$": "l ll",
        r"(?<=e)tt?$": "t tt",
        r"[cç]$": "c ç",
        r"ge?$": "g ge",
        r"(?<=[aou])[iy]$": "i y",
    }.items()
]


def inflections(word: str, is_word: Callable[[str], bool]) -> dict[str, bool]:
    """The known words that may be forms of the same word, and whether their spelling is telling.

    It is for a plural, and between two endings that few nouns have. Port and porte may be kin.
    """
    found: dict[str, bool] = {}
    for family in _FAMILIES:
        endings = [ending.strip("-") for ending in family]
        for own in filter(word.endswith, endings):
            stem = word.removesuffix(own)
            stems = _variants(stem) if "èrent" in endings else [stem]
            is_short = len(stem) < _MIN_STEM and not word.endswith(("ail", "aux"))  # bail, maux
            if is_short or not any(is_word(each + endings[0]) for each in stems):
                continue
            for each, ending in product(stems, endings):
                if (form := each + ending) != word and is_word(form):
                    is_plural = form in singulars(word) or word in singulars(form)
                    is_telling = is_plural or _COMMON_ENDINGS.isdisjoint([own, ending])
                    found[form] = found.get(form, False) or is_telling
    return found


def singulars(word: str) -> list[str]:
    """What it would be the plural of."""
    if word.endswith("aux"):
        return [word[:-3] + ending for ending in ("al", "ail", "au")]
    return [word[:-1]] if word.endswith(("s", "x")) else []


def _variants(stem: str) -> list[str]:
    return [stem, *(rule.sub(new, stem) for rule, options in _ALTERNATIONS for new in options)]
