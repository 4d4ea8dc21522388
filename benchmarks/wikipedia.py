"""Reading a MediaWiki dump, against wikiextractor.

python benchmarks/wikipedia.py DUMP --peer OTHER_VENV/bin/python [--rounds 3] [-- FLAG...]
python benchmarks/wikipedia.py --make DUMP.xml.bz2 TEXT [--megabytes 100]

motvec's time is that of the whole `corpus` command, which also filters and deduplicates.
wikiextractor runs on all cores, as it comes and with --no-templates, its quickest way.
--make dresses a text in the markup of French articles: links, notes, an infobox and a table. About
half of the dump is then prose, as in a sample of Wikipedia's.
"""

import argparse
import bz2
import os
import random
import sys
from html import escape
from itertools import count, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from xopen import xopen

from measuring import machine, run

HEAD = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="fr">
<siteinfo>
<base>https://example.org/wiki/Accueil</base>
<namespaces>
<namespace key="10" case="first-letter">Modèle</namespace>
</namespaces>
</siteinfo>
"""
PAGE = """<page>
<title>Article {0}</title>
<ns>0</ns>
<id>{0}</id>
<revision>
<id>{0}</id>
<timestamp>2024-03-12T08:00:00Z</timestamp>
<text xml:space="preserve">{1}</text>
</revision>
</page>
"""
NOTE = "<ref>{{{{Lien web|titre={0}|url=https://example.org/{1}|consulté le=3 mai 2020}}}}</ref>"


def dressed(word, draw):
    chance = draw.random() if len(word) > 4 and word.isalpha() else 1
    if chance < 0.15:
        return f"[[{word}]]" if chance < 0.09 else f"[[{word.title()} (histoire)|{word}]]"
    if chance < 0.23:
        return word + NOTE.format(word, draw.randrange(10**6)) if chance < 0.21 else f"''{word}''"
    return f"{{{{unité|{word}|km}}}}" if word.isdigit() and draw.random() < 0.3 else word


def article(paragraphs, draw):
    words = " ".join(paragraphs).split()
    infobox = "".join(f"\n | champ{n} = [[{draw.choice(words)}]]" for n in range(30))
    table = "".join(f"\n|-\n| {draw.choice(words)} || {n}" for n in range(draw.randrange(120)))
    body = [" ".join(dressed(word, draw) for word in line.split()) for line in paragraphs]
    body[2:2] = ["== Histoire ==", f"[[Fichier:{words[0]}.jpg|vignette|Vue de [[{words[-1]}]]]]"]
    end = "== Notes et références ==\n{{Références}}\n{{Portail|France}}\n[[Catégorie:Lieu]]"
    return "\n\n".join([f"{{{{Infobox Lieu{infobox}\n}}}}", *body, f"{{|{table}\n|}}", end])


def make(dump, text, megabytes):
    draw, size = random.Random(0), 0
    with xopen(text, encoding="utf-8") as source, bz2.open(dump, "wt", encoding="utf-8") as file:
        file.write(HEAD)
        lines = (line.strip() for line in source if len(line) > 40)
        for number in count(1):
            if size > megabytes * 1e6 or not (paragraphs := list(islice(lines, 12))):
                break
            size += file.write(PAGE.format(number, escape(article(paragraphs, draw), quote=False)))
        file.write("</mediawiki>\n")
    print(f"{number - 1:,} articles, {size / 1e6:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("dump", type=Path)
    parser.add_argument("rest", nargs="*", help="the text for --make, or flags of motvec corpus")
    parser.add_argument("--make", action="store_true")
    parser.add_argument("--megabytes", type=float, default=100)
    parser.add_argument("--peer", default=sys.executable)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_intermixed_args()
    if arguments.make:
        return make(arguments.dump, arguments.rest[0], arguments.megabytes)
    peer = [arguments.peer, "-m", "wikiextractor.WikiExtractor", arguments.dump, "--quiet"]
    peer += ["--processes", str(os.cpu_count())]
    commands = {
        "motvec": [sys.executable, "-m", "motvec", "corpus", arguments.dump, *arguments.rest],
        "wikiextractor": peer,
        "wikiextractor --no-templates": [*peer, "--no-templates"],
    }
    runs = {tool: [] for tool in commands}
    print(machine())
    for _ in range(arguments.rounds):
        for tool, command in commands.items():
            with TemporaryDirectory() as folder:
                runs[tool].append(run([*command, "-o", Path(folder, "out")]))
    seconds = {tool: median(done.seconds for done in own) for tool, own in runs.items()}
    for tool, own in runs.items():
        memory = max(done.megabytes for done in own)
        ratio = seconds[tool] / seconds["motvec"]
        print(f"{tool}: {seconds[tool]:.1f} s ({ratio:.2f}), {memory:.0f} MB")
    return None


if __name__ == "__main__":
    main()
