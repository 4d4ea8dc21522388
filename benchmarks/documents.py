"""How many of a document's words agree with those of the same work in HTML or plain text.

python benchmarks/documents.py DOCUMENT=REFERENCE... [--differences 20]

REFERENCE is a pattern of HTML or text files, which are read without motvec's readers. The words of
both sides are counted, in any order. Tables of contents, indexes and captions differ between the
editions of a work, so "known" is the share of the document's words that the reference has at all.
"""

import argparse
import glob
import re
from collections import Counter
from pathlib import Path

from lxml import html
from xopen import xopen

from motvec.corpus.readers.detection import kind_of_input
from motvec.corpus.readers.plain import Plain, plain_texts
from motvec.corpus.readers.reading import Reading
from motvec.text.french import URL
from motvec.text.spelling import fold_case

BLOCKS = "p div li dt dd td th tr br pre h1 h2 h3 h4 h5 h6 sup caption"


def words(text):
    """Runs of letters, with the hyphens inside them. Printed editions spell out their links."""
    text = URL.sub(" ", re.sub(r"(?<=\w-)\n *", "", text))
    return Counter(re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*", fold_case(text)))


def extracted(path):
    """What the reader gives, before any filter."""
    found = plain_texts(kind_of_input(path), Reading(path))
    return [each.text for each in found if isinstance(each, Plain)]


def reference(path):
    with xopen(path, "rb") as file:
        content = file.read()
    if ".htm" not in path:
        return content.decode()
    body = html.document_fromstring(content, html.HTMLParser(encoding="utf-8")).body
    for element in list(body.iter("script", "style")):
        element.drop_tree()
    for element in body.iter(*BLOCKS.split()):
        element.text, element.tail = f" {element.text or ''}", f" {element.tail or ''}"
    return body.text_content()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pairs", nargs="+", metavar="DOCUMENT=REFERENCE")
    parser.add_argument("--differences", type=int, default=0)
    arguments = parser.parse_args()
    for document, _, pattern in (pair.partition("=") for pair in arguments.pairs):
        ours = words("\n".join(extracted(Path(document))))
        theirs = words("\n".join(map(reference, glob.glob(pattern))))  # noqa: PTH207
        shared, known = (ours & theirs).total(), sum(ours[word] for word in theirs)
        print(
            f"{Path(document).name}: {ours.total():,} words; {shared / ours.total():.2%} agree "
            f"({known / ours.total():.2%} known); {shared / theirs.total():.2%} of the reference's"
        )
        if count := arguments.differences:
            unknown = Counter({word: n for word, n in ours.items() if word not in theirs})
            for name, odd in {
                "unknown": unknown,
                "extra": ours - theirs,
                "missing": theirs - ours,
            }.items():
                print(f"  {name}:", *(f"{word} {n}," for word, n in odd.most_common(count)))


if __name__ == "__main__":
    main()
