"""`Crawl`: a crawl's folder, as docs/reference/formats.md describes it."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from motvec.files.folders import read_manifest, within_build
from motvec.files.paths import AnyPath, user_path

ARCHIVES = "archives"
FRONTIER = "frontier.sqlite"
HOSTS = "hosts.jsonl"


class Crawl:
    """A crawl that has ended. It stands for its path, so `build_corpus` takes it as a source."""

    def __init__(self, path: AnyPath) -> None:
        self.path = within_build(user_path(path), "crawl")
        self._manifest = read_manifest(self.path, "crawl")

    @property
    def summary(self) -> dict[str, Any]:
        """The report, as `motvec crawl --json` gives it."""
        summary: dict[str, Any] = deepcopy(self._manifest["summary"])
        return summary

    @property
    def archives(self) -> list[Path]:
        """The WARC files, in order."""
        return sorted((self.path / ARCHIVES).glob("*.warc.gz"))

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"<Crawl: {self.summary['pages']:,} pages, {self.summary['words']:,} French words>"
