"""`embed` against model2vec on the same table, for texts that neither has seen.

python benchmarks/embed.py MODEL TEXT... [--megabytes 20] [--rounds 3]

Each run is a new process that loads its model, and is then timed on two halves of the texts: the
first with empty caches. model2vec runs the export, and also the same table under a tokeniser that
only lower-cases and splits, which is quicker and cuts French less well.
"""

import argparse
import json
import random
import re
import shutil
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

DOCUMENT_SENTENCES = 50


def timed(tool, model, path):
    if tool == "motvec":
        import motvec

        embed = motvec.load(model).embed
    else:
        from model2vec import StaticModel

        embed = StaticModel.from_pretrained(model, max_length=None).encode
    embed(["Une phrase."])
    texts, seconds = json.loads(Path(path).read_bytes()), []
    for half in (texts[: len(texts) // 2], texts[len(texts) // 2 :]):
        start = time.perf_counter()
        embed(half)
        seconds.append(time.perf_counter() - start)
    print(*seconds)


def sentences_of(paths, megabytes):
    from xopen import xopen

    sentences = []
    for path in paths:
        with xopen(path, encoding="utf-8") as file:
            text = file.read(int(megabytes * 1e6 / len(paths)))
        sentences += filter(None, re.split(r"\n|(?<=[.!?]) ", text))
    return list(dict.fromkeys(sentences))


def with_plain_tokenizer(export, folder):
    path = shutil.copytree(export, folder) / "tokenizer.json"
    plain = {"normalizer": {"type": "Lowercase"}, "pre_tokenizer": {"type": "Whitespace"}}
    path.write_text(json.dumps(json.loads(path.read_bytes()) | plain))
    return folder


def main():
    import motvec
    from measuring import machine, run

    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model")
    parser.add_argument("texts", nargs="+", type=Path)
    parser.add_argument("--megabytes", type=float, default=20)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    sentences = sentences_of(arguments.texts, arguments.megabytes)
    starts = range(0, len(sentences), DOCUMENT_SENTENCES)
    documents = [" ".join(sentences[start : start + DOCUMENT_SENTENCES]) for start in starts]
    print(machine())
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        motvec.load(arguments.model).save(folder / "export", format="model2vec")
        models = {
            "motvec": arguments.model,
            "model2vec": folder / "export",
            "model2vec, plain tokeniser": with_plain_tokenizer(folder / "export", folder / "plain"),
        }
        for kind, texts in {"sentences": sentences, "documents": documents}.items():
            random.Random(0).shuffle(texts)
            (folder / "texts.json").write_text(json.dumps(texts))
            runs = {tool: [] for tool in models}
            for _ in range(arguments.rounds):
                for tool, model in models.items():
                    done = run(
                        [sys.executable, __file__, "--time", tool, model, folder / "texts.json"]
                    )
                    runs[tool].append([*map(float, done.output.split()), done.megabytes])
            print(f"{len(texts):,} {kind}, {sum(len(text.split()) for text in texts):,} words")
            medians = {
                tool: list(map(median, zip(*own, strict=True))) for tool, own in runs.items()
            }
            for tool, (first, second, megabytes) in medians.items():
                print(
                    f"  {tool}: {first:.2f} s ({first / medians['motvec'][0]:.2f}), then "
                    f"{second:.2f} s ({second / medians['motvec'][1]:.2f}); {megabytes:.0f} MB"
                )


if __name__ == "__main__":
    timed(*sys.argv[2:]) if sys.argv[1:2] == ["--time"] else main()
