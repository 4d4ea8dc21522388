"""Time and memory of `motvec corpus` on one archive and on ten times as much, and on Dask.

python benchmarks/corpus_scale.py TEXT... [--megabytes 20] [--pages FOLDER]

The archives hold pages made of the texts, which must come to ten times `--megabytes`. With
`--pages`, saved pages from the web also give the rate of each extractor on real markup.
"""

import argparse
import gzip
import html
import json
import os
import signal
import threading
from itertools import chain, cycle, islice, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import Client, LocalCluster
from xopen import xopen

import motvec
from measuring import MOTVEC, machine, run

WORKERS = 2
PAGE_CHARACTERS = 5000
FRAME = (
    '<!DOCTYPE html><html lang="fr"><body><nav><a href="/">Accueil</a></nav><article>{}'
    "<p>Cet article vous a plu ? Faites-le connaître autour de vous.</p></article></body></html>"
)
REAL_PAGES = {"fast": 6000, "precise": 600}


def pages_of(path):
    with xopen(path, encoding="utf-8", threads=0) as file:
        while lines := file.readlines(PAGE_CHARACTERS):
            yield FRAME.format("".join(f"<p>{html.escape(line)}</p>" for line in lines)).encode()


def write_archive(path, pages):
    with path.open("wb") as file:
        for number, page in enumerate(pages):
            block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + page
            header = (
                f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://exemple.fr/{number}\r\n"
                f"Content-Length: {len(block)}\r\n\r\n"
            )
            file.write(gzip.compress(header.encode() + block + b"\r\n\r\n", 6))
    return path


def measured(title, source, output, *flags):
    done = run([*MOTVEC, "corpus", source, "-o", output, "--json", *flags])
    records = json.loads(done.output)["records"]
    text = sum(len(document.text.encode()) for document in motvec.Corpus(output)) / 1e6
    stored, cache = (
        sum(path.stat().st_size for path in (output / part).rglob("*")) / 1e6
        for part in ("shards", "cache")
    )
    print(
        f"{title}: {records:,} records, {source.stat().st_size / 1e6:.1f} MB in, "
        f"{text:.2f} MB of text out ({stored:.1f} MB of shards, {cache:.1f} MB of cache); "
        f"{done.seconds:.1f} s, {done.megabytes:.0f} MB of memory",
        flush=True,
    )
    return done


def on_dask(source, folder, seconds):
    """Twice on the same cluster: undisturbed, then with a worker killed after `seconds`."""
    loopback = dict.fromkeys(["dashboard_address", "worker_dashboard_address"], "127.0.0.1:0")
    cluster = LocalCluster(
        n_workers=WORKERS, threads_per_worker=1, host="127.0.0.1", scheduler_port=0, **loopback
    )
    with cluster, Client(cluster) as client:
        flags = ["--scheduler", cluster.scheduler_address]
        measured("Dask (memory of the command alone)", source, folder / "dask", *flags)
        victim = next(iter(client.run(os.getpid).values()))
        killer = threading.Timer(seconds, os.kill, (victim, signal.SIGKILL))
        killer.start()
        measured(f"Dask, a worker killed at {seconds:.1f} s", source, folder / "killed", *flags)
        killer.join()


def contents(folder):
    corpus = motvec.Corpus(folder)
    return [
        path.read_bytes() for path in [*corpus.shards, corpus.samples, folder / "manifest.json"]
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path)
    parser.add_argument("--megabytes", type=float, default=20)
    parser.add_argument("--pages", type=Path)
    arguments = parser.parse_args()
    count, local = int(arguments.megabytes * 1e6 / PAGE_CHARACTERS), ["--workers", WORKERS]
    mixed = chain.from_iterable(zip_longest(*map(pages_of, arguments.texts)))
    pages = list(islice(filter(None, mixed), 10 * count))
    print(machine())
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        small = write_archive(folder / "small.warc.gz", pages[::10])
        large = write_archive(folder / "large.warc.gz", pages)
        once = measured("Once", small, folder / "once", *local)
        tenfold = measured("Ten times", large, folder / "tenfold", *local)
        print(
            f"Ten times the input: {tenfold.seconds / once.seconds:.1f} times the time, "
            f"{tenfold.megabytes / once.megabytes:.2f} times the memory"
        )
        on_dask(small, folder, once.seconds / 2)
        same = contents(folder / "once") == contents(folder / "dask") == contents(folder / "killed")
        print(f"The same bytes on Dask as locally: {same}")
        if arguments.pages:
            real = [path.read_bytes() for path in sorted(arguments.pages.glob("*.html"))]
            for extractor, count in REAL_PAGES.items():
                source = write_archive(folder / "real.warc.gz", islice(cycle(real), count))
                title = f"{len(real)} real pages over and over, {extractor}"
                measured(title, source, folder / extractor, *local, "--extractor", extractor)


if __name__ == "__main__":
    main()
