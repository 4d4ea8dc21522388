"""Rebuild `fr`, the model that comes with motvec. It needs the `distill` extra.

    python examples/make_fr.py TEXTS [--sts FILE] [--retrieval DIR]... [--pairs FILE] [--work DIR]

TEXTS is a folder that holds the files of SOURCES, compressed or not. The Wiktionnaire is fetched
as in the demo. Each stage is kept in the work folder, so a stopped run goes on. The scores on
the given sets go in the card, and the documents of the retrieval sets are left out of the text.
"""

import argparse
import json
import logging
import re
import sys
from pathlib import Path

from demo import download, write_definitions
from xopen import xopen

import motvec

SOURCES = {
    "encyclopedia.txt": "Wikipedia and Vikidia contributors (CC BY-SA)",
    "news.txt": "Wikinews contributors (CC BY 2.5) and Microsoft's NTREX (CC BY-SA 4.0)",
    "service-public.txt": "service-public.fr, by the DILA (Licence Ouverte)",
    "assemblee.txt": "debates of the Assemblée nationale (public documents)",
    "novels-1840-1920.txt": "ELTeC-fra, by C. Schöch and L. Burnard (public domain)",
    "novels-20c.txt": "ANR Chapitres, by A. Leblond et al. (CC0)",
}
TEACHERS = [
    "ibm-granite/granite-embedding-107m-multilingual",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
]
CREDIT = (
    f"Text by Wiktionnaire contributors (CC BY-SA 4.0); {'; '.join(SOURCES.values())}. "
    f"Taught by {' and '.join(TEACHERS)} (Apache-2.0)."
)
DISTILLING = {"teacher": TEACHERS, "sentences": 200_000}
SIZE = {"words": 76_000, "ngram_rows": 0, "dtype": "int8"}  # under 40 MB
OUTPUT = Path(__file__).parents[1] / "src" / "motvec" / "vectors" / "fr.motvec"
# A third of the Wiktionnaire's definitions only place a village or its people, or say "a surname".
BOILERPLATE = re.compile(
    r"[Cc]ommune (?:française|d)|: (?:Paroisse civile|Nom de famille|Prénom|Village|Hameau|Section"
    r" de|Canton|Ancienne commune|Variante)"
)


def copy_lines(source: Path, target: Path, held_out: set[str]) -> None:
    if target.exists():
        return
    with xopen(source, encoding="utf-8") as lines:
        kept = [line for line in lines if " ".join(line.split()) not in held_out]
    if target.name == "wiktionnaire.txt":
        kept = [line for line in kept if not BOILERPLATE.search(line)]
    target.with_suffix(".partial").write_text("".join(kept), "utf-8")
    target.with_suffix(".partial").replace(target)


def gather_texts(given: Path, hold_out: list[Path], work: Path) -> list[Path]:
    rows = (json.loads(line) for path in hold_out for line in path.read_bytes().splitlines())
    held_out = {" ".join(row["text"].split()) for row in rows}
    found = {name: next(given.glob(f"{name}*"), None) for name in SOURCES}
    if missing := [name for name, path in found.items() if path is None]:
        sys.exit(f"{given} has no {missing[0]}.")
    if not (definitions := work / "definitions.txt").exists():
        write_definitions(download(work), definitions)
    for name, path in (found | {"wiktionnaire.txt": definitions}).items():
        copy_lines(path, work / name, held_out)
    return [work / name for name in [*SOURCES, "wiktionnaire.txt"]]


def description(scores: dict) -> str:
    measures = {"sts": "spearman", "retrieval": "ndcg_at_10", "pairs": "spearman"}
    listed = [
        f"{s['name']} {s[key]:.3f} ({key})" for kind, key in measures.items() for s in scores[kind]
    ]
    about = f" Scores on the sets that it was tuned on: {', '.join(listed)}." if listed else ""
    return f"General French word and sentence vectors.{about}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("texts", type=Path)
    for flag in ("--sts", "--retrieval", "--pairs"):
        parser.add_argument(flag, type=Path, action="append", default=[])
    parser.add_argument("--work", type=Path, default=Path("fr-work"))
    args = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("motvec").setLevel(logging.INFO)
    args.work.mkdir(exist_ok=True)
    held_out = [folder / "corpus.jsonl" for folder in args.retrieval]
    texts = gather_texts(args.texts, held_out, args.work)
    corpus = motvec.build_corpus(texts, args.work / "corpus", assume_french=True)
    trained = motvec.train(corpus, args.work / "trained")
    taught = motvec.distill(trained, corpus, args.work / "taught", **DISTILLING)
    sets = {"sts": args.sts, "retrieval": args.retrieval, "pairs": args.pairs}
    scores = motvec.shrink(taught, args.work / "small", overwrite=True, **SIZE, **sets)["after"]
    about = {"description": description(scores), "credit": CREDIT, "licence": "CC BY-SA 4.0"}
    motvec.pack(args.work / "small", OUTPUT, **about)
    print(about["description"], f"{OUTPUT.stat().st_size / 1e6:.1f} MB.")


if __name__ == "__main__":
    main()
