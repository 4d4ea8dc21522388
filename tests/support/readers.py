"""Each reader of lists and tables, with a small file that it reads."""

from collections import Counter

from motvec.crawler.seeds import Seeds
from motvec.crawler.settings import CrawlSettings
from motvec.evaluation.data.labelled import read_tasks
from motvec.evaluation.data.questions import read_questions
from motvec.evaluation.data.word_pairs import read_pairs
from motvec.evaluation.flue.data import pairs, senses
from motvec.training.terms import read_terms

_REVIEWS = "".join(
    f"<item><rating>{1 + 4 * (n % 2)}</rating><text>Été {n}</text></item>\n" for n in range(10)
)
_ROWS = "".join(f'"Un film; le {n}";{"pour" if n % 2 else "contre"}\n' for n in range(10))


def _seeds(path):
    return list(Seeds([], path, CrawlSettings()))  # which parses them, and fetches nothing


def _task(path):
    return read_tasks(path, None, None)


def _sentence_pairs(path):
    return pairs.read_examples(path, pairs.INFERENCES, Counter())


def _ufsac(path):
    return senses.read_ufsac(path, {"été%1:": "1-n"}, Counter())


READERS = {
    "sites.csv": (_seeds, 'nom;url\nÉté;https://été.test:81/a?b=1\n"Deux";deux.test\n'),
    "termes.txt": (read_terms, "# termes\ncarte grise\n- permis d’aménager\n"),
    "questions.txt": (read_questions, ": famille\npère mère frère sœur\n"),
    "paires.csv": (read_pairs, 'mot1;mot2;score\nété;hiver;4,5\n"roi";reine;8\n'),
    "avis.csv": (_task, f"texte;label\n{_ROWS}"),
    "train.review": (_task, f'<?xml version="1.0" encoding="utf-8"?>\n<items>{_REVIEWS}</items>'),
    "xnli.tsv": (_sentence_pairs, "language\tpremise\thypo\tlabel\nfr\tÇa va.\tOui.\t0\n"),
    "xnli.jsonl": (_sentence_pairs, '{"premise": "Ça va.", "hypothesis": "Oui.", "label": 0}\n'),
    "index.sense": (senses.read_synsets, "été%1:28:00:: 15237250 1 9\n"),
    "semcor.xml": (
        _ufsac,
        '<c><sentence><word surface_form="été" wn30_key="été%1:"/></sentence></c>',
    ),
    "sequoia.frsemcor": (senses.read_frsemcor, "# 1\n1\tÉté\tété\tN\t_\t1:Time;Act\n\n"),
}
