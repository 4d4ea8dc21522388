"""`motvec corpus` against datatrove, from the same web archives to filtered French text.

The archives are made from folders of pages, repeated as often as needed. Each copy has its own
address and its own bytes, and motvec extracts every page before it looks for duplicates.
"""

import argparse
import json
import os
from io import BytesIO
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from measuring import MOTVEC, machine, run, spread

PEER = Path(__file__).with_name("datatrove_peer.py")
PEER_MODES = ["default", "no-fallback"]  # the second is trafilatura's fastest

_FILES = 8


def write_archives(pages: list[Path], count: int, folder: Path) -> None:
    folder.mkdir()
    numbered = list(enumerate(islice(cycle(pages), count)))
    for part in range(_FILES):
        with (folder / f"{part}.warc.gz").open("wb") as file:
            writer = WARCWriter(file)
            for number, page in numbered[part::_FILES]:
                body = page.read_bytes() + f"<!-- {number} -->".encode()
                record = writer.create_warc_record(
                    f"http://pages.test/{number}/{page.name}",
                    "response",
                    BytesIO(body),
                    http_headers=StatusAndHeaders(
                        "200 OK", [("Content-Type", "text/html")], "HTTP/1.1"
                    ),
                    # As in Common Crawl; it spares the peer a guess by libmagic.
                    warc_headers_dict={"WARC-Identified-Payload-Type": "text/html"},
                )
                writer.write_record(record)


def time_motvec(archives: Path, workers: int) -> tuple[float, str]:
    with TemporaryDirectory() as folder:
        done = run([*MOTVEC, "corpus", archives, "-o", folder, "--workers", workers, "--json"])
    summary = json.loads(done.output)
    return done.seconds, f"{summary['documents']:,} documents, dropped {summary['dropped']}"


def time_peer(archives: Path, args: argparse.Namespace, mode: str) -> tuple[float, str]:
    with TemporaryDirectory() as folder:
        command = [args.peer, PEER, archives, folder, args.model.resolve(), args.workers, mode]
        done = run(command, HF_HUB_OFFLINE="1", HF_HOME=str(archives.with_name("cache")))
        kept = sum(path.read_bytes().count(b"\n") for path in Path(folder).glob("text/*"))
    return done.seconds, f"{kept:,} documents"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+", help="searched for *.html")
    parser.add_argument("--peer", type=Path, required=True, help="the Python that has datatrove")
    parser.add_argument("--model", type=Path, required=True, help="lid.176.ftz, for datatrove")
    parser.add_argument("--modes", nargs="+", choices=PEER_MODES, default=PEER_MODES)
    parser.add_argument("--pages", type=int, help="how many to store; by default, each once")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--runs", type=int, default=2)
    args = parser.parse_args()
    pages = [page for folder in args.folders for page in sorted(folder.rglob("*.html"))]
    count = args.pages or len(pages)
    print(f"{machine()}\n{count:,} pages, of which {min(count, len(pages)):,} distinct")
    results = {name: [] for name in ["motvec", *args.modes]}
    with TemporaryDirectory() as folder:
        archives = Path(folder) / "archives"
        write_archives(pages, count, archives)
        for _ in range(args.runs):
            results["motvec"].append(time_motvec(archives, args.workers))
            for mode in args.modes:
                results[mode].append(time_peer(archives, args, mode))
    ours = results.pop("motvec")
    print(f"motvec: {spread([count / seconds for seconds, _ in ours])} pages/s; {ours[0][1]}")
    for mode, runs in results.items():
        rates = spread([count / seconds for seconds, _ in runs])
        ratios = spread([peer[0] / own[0] for peer, own in zip(runs, ours, strict=True)])
        print(f"datatrove, {mode}: {rates} pages/s; {runs[0][1]}; motvec is {ratios} times as fast")


if __name__ == "__main__":
    main()
