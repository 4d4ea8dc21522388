"""A retrieval set in BEIR's layout: corpus.jsonl, queries.jsonl and qrels/SPLIT.tsv."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from motvec.errors import FileError
from motvec.evaluation.data.tables import read_word_rows
from motvec.evaluation.data.word_pairs import NUMBER
from motvec.files.json_lines import objects
from motvec.files.lines import read_lines
from motvec.files.paths import last_name

_COLUMNS = ("query-id", "corpus-id", "score")
_SPLITS = ("test", "dev", "train")  # the first that is there is scored


@dataclass(frozen=True)
class RetrievalSet:
    name: str
    split: str
    documents: list[str]
    queries: list[str]  # those that have a relevant document
    relevant: list[dict[int, float]]  # for each query, the gain of each of its documents
    unjudged: int  # the other queries


def read_retrieval_set(folder: Path) -> RetrievalSet:
    if not folder.is_dir():
        raise FileError(folder, "expected a folder with corpus.jsonl, queries.jsonl and qrels/.")
    documents, queries = (_texts(_find(folder, f"{name}.jsonl")) for name in ("corpus", "queries"))
    qrels = _find(folder, *(f"qrels/{split}.tsv" for split in _SPLITS))
    places = {key: place for place, key in enumerate(documents)}
    relevant: dict[str, dict[int, float]] = {}
    for line, fields in _judgements(qrels):
        if len(fields) != 3 or not NUMBER.fullmatch(fields[2]):
            raise FileError(qrels, "expected a query's id, a document's id and a score.", line)
        query, document, score = fields
        for key, known, name in ((query, queries, "queries"), (document, places, "corpus")):
            if key not in known:
                raise FileError(qrels, f"{name}.jsonl has no {key!r:.60}.", line)
        if (gain := float(score.replace(",", "."))) > 0:
            relevant.setdefault(query, {})[places[document]] = gain
    if not relevant:
        raise FileError(qrels, "no query has a relevant document.")
    return RetrievalSet(
        name=last_name(folder),
        split=qrels.name.partition(".")[0],
        documents=list(documents.values()),
        queries=[queries[key] for key in relevant],
        relevant=list(relevant.values()),
        unjudged=len(queries) - len(relevant),
    )


def _judgements(path: Path) -> Iterator[tuple[int, list[str]]]:
    """By BEIR's column names, or else in their usual order."""
    rows = read_word_rows(path, 3)
    for count, (line, fields, *_) in enumerate(rows):
        names = [field.lower().replace("_", "-") for field in fields]
        if set(_COLUMNS) <= set(names):
            columns = list(map(names.index, _COLUMNS))
            for row in rows:
                yield row.line, [row.fields[at] for at in columns if at < len(row.fields)]
        elif count or len(fields) != 3 or NUMBER.fullmatch(fields[2]):  # else, another header
            yield line, fields


def _find(folder: Path, *names: str) -> Path:
    for name in names:
        for suffix in ("", ".gz", ".bz2", ".xz", ".zst"):
            if (path := folder / f"{name}{suffix}").is_file():
                return path
    raise FileError(folder, f"this retrieval set has no {' or '.join(names)}.")


def _texts(path: Path) -> dict[str, str]:
    texts = {}
    for line, row in objects(path, read_lines(path)):
        key, title, text = row.get("_id", row.get("id")), row.get("title") or "", row.get("text")
        if not (isinstance(key, str | int) and isinstance(title, str) and isinstance(text, str)):
            raise FileError(path, "expected an `_id` and a `text`.", line)
        if str(key) in texts:
            raise FileError(path, f"the id {key!r:.60} is given twice.", line)
        texts[str(key)] = f"{title}\n{text}"
    return texts
