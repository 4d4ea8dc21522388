"""Each kind of result, laid out for reading."""

from typing import TYPE_CHECKING, Any

from motvec.cli.output import show, show_json, show_table
from motvec.cli.status import tell
from motvec.errors import UnknownWordError, format_counts
from motvec.text.phrases import is_phrase
from motvec.vectors.record import TrainingRecord
from motvec.vectors.results import neighbours_json, query_json
from motvec.vectors.storage.card import facts

if TYPE_CHECKING:
    from motvec.vectors.queries import Neighbour, Vectors

Result = dict[str, Any]

_HOSTS_SHOWN = 20
_DAMAGE_SHOWN = 20


def query_used(vectors: "Vectors", *words: str, exact: bool) -> Result:
    """How the words of an answered query were read, with a note for each not found as typed."""
    read = query_json(vectors, *words, exact=exact)
    for unseen in read["unseen"]:
        word, unknown = unseen["word"], UnknownWordError(**unseen)
        parts = "words" if is_phrase(word) else "character n-grams"
        tell(f"{unknown}\nUsing a vector built from the {parts} of {word!r}.")
    for word, form in zip(words, read["query"], strict=True):
        if form != word:
            is_corrected = word not in vectors or vectors.resolve(word, exact=True) != form
            advice = " --exact takes it as typed." if is_corrected else ""
            tell(f"Using {form!r} for {word!r}.{advice}")
    return read


def show_neighbours(query: Result, neighbours: list["Neighbour"], as_json: bool) -> None:
    if as_json:
        show_json(query | neighbours_json(neighbours))
    else:
        show_table([word, f"{score:.3f}"] for word, score in neighbours)


def show_info(info: Result) -> None:
    show_table(facts(info).items(), left=2)


def show_moved(info: Result) -> None:
    """The words that adaptation moved most, if the model was adapted."""
    if adaptation := TrainingRecord.from_json(info["training"]).adaptation:
        rows = [["Moved most", "Cosine", "Neighbours"]]
        for moved in adaptation.moved:
            rows.append(
                [moved.word, f"{moved.similarity:.2f}", f"before: {', '.join(moved.before)}"]
            )
            rows.append(["", "", f"after:  {', '.join(moved.after)}"])
        show()
        show_table(rows, left=3)


def show_crawl(summary: dict[str, Any]) -> None:
    hosts = summary["hosts"][:_HOSTS_SHOWN]
    if summary["host_count"] > 1:
        hosts = [*hosts, summary | {"host": f"All {summary['host_count']:,} hosts", "note": None}]
    counts = ("fetched", "pages", "words", "waiting")
    show_table(
        [
            ["Host", "Fetched", "Stored", "French words", "Waiting"],
            *([host["host"], *(f"{host[key]:,}" for key in counts)] for host in hosts),
        ]
    )
    for host in hosts:
        if host["refused"]:
            show(f"{host['host']}: refused ({format_counts(host['refused'])})")
        if host["note"]:
            show(f"{host['host']}: {host['note']}")
    if summary["host_count"] > _HOSTS_SHOWN:
        show("The crawl's hosts.jsonl has a line for every host.")


def show_funnel(summary: Result) -> None:
    rows = [
        ("Inputs", summary["inputs"]),
        ("Records read", summary["records"]),
        *((f"  - {reason}", count) for reason, count in summary["dropped"].items()),
        ("Documents kept", summary["documents"]),
        ("Lines in French documents", summary["lines"] + sum(summary["dropped_lines"].values())),
        *((f"  - {reason}", count) for reason, count in summary["dropped_lines"].items()),
        ("Lines kept", summary["lines"]),
        ("Words", summary["words"]),
    ]
    show_table([name, f"{count:,}"] for name, count in rows)
    for layout in summary.get("fields", [])[:_DAMAGE_SHOWN]:
        others = f" and {layout['files'] - 1:,} like it" if layout["files"] > 1 else ""
        read, passed = (", ".join(layout[key]) or "none" for key in ("read", "passed_over"))
        show(f"Fields of {layout['path']}{others}. Read: {read}. Passed over: {passed}.")
    for item in summary["damaged"][:_DAMAGE_SHOWN]:
        show(f"Damaged: {item['path']}: {item['cause']}")
    if more := len(summary["damaged"][_DAMAGE_SHOWN:]):
        show(f"And {more:,} more, which --json lists.")


def show_scores(scores: Result) -> None:
    """A column for each model."""
    models = scores["models"]
    rows = [["", *(model["name"] for model in models)]]
    rows += _analogy_rows([model["analogy"] for model in models])
    parts = {"pairs": _pair_rows, "sts": _sts_rows, "retrieval": _retrieval_rows}
    for key, rows_of in (parts | {"classify": _task_rows}).items():
        for results in zip(*(model[key] for model in models), strict=True):
            rows += rows_of(results)
    show_table(row + [""] * (1 + len(models) - len(row)) for row in rows)


def _analogy_rows(results: list[Result]) -> list[list[str]]:
    first = results[0]
    rows = [[f"Analogies: {first['name']}, {first['questions']:,} questions"]]
    for sections in zip(*(result["sections"] for result in results), strict=True):
        name = f"    {sections[0]['name']} ({sections[0]['questions']:,})"
        if any(section["answered"] for section in sections):  # the others weigh on the coverage
            rows.append([name, *(_share(s["accuracy"], s["answered"]) for s in sections)])
    rows += [
        ["  Right, of those answered", *(_share(r["accuracy"], r["answered"]) for r in results)],
        ["  Right, of all", *(_share(r["accuracy_all"], r["questions"]) for r in results)],
    ]
    if len(results) > 1:
        common = (_share(r["accuracy_common"], r["common"]) for r in results)
        rows.append(["  Right, of those that all answer", *common])
    return [*rows, ["  Coverage", *(_share(r["coverage"], r["questions"]) for r in results)]]


def _pair_rows(results: tuple[Result, ...]) -> list[list[str]]:
    coverage = ["  Coverage", *(_share(r["coverage"], r["pairs"]) for r in results)]
    title = f"Word pairs: {results[0]['name']}"
    return [[], [title], *_measure_rows("Spearman", "spearman", results), coverage]


def _sts_rows(results: tuple[Result, ...]) -> list[list[str]]:
    title = "Sentence pairs: {name}, {pairs:,} pairs".format_map(results[0])
    return [[], [title], *_measure_rows("Spearman", "spearman", results), _coverage_row(results)]


def _retrieval_rows(results: tuple[Result, ...]) -> list[list[str]]:
    title = "Retrieval: {name}, {queries:,} queries, {documents:,} documents".format_map(results[0])
    rows = [[], [title], *_measure_rows("nDCG@10 of vectors", "ndcg_at_10", results)]
    for key, name in (("bm25", "BM25"), ("search", "search, by both")):
        rows += _measure_rows(f"nDCG@10 of {name}", "ndcg_at_10", tuple(r[key] for r in results))
    return [*rows, _coverage_row(results)]


def _measure_rows(label: str, key: str, results: tuple[Result, ...]) -> list[list[str]]:
    values, intervals = [f"  {label}"], ["  95% interval"]
    for result in results:
        is_defined = result[key] is not None
        values.append(f"{result[key]:.3f}" if is_defined else "-")
        intervals.append("{:.3f} to {:.3f}".format(*result["interval"]) if is_defined else "-")
    return [values, intervals]


def _coverage_row(results: tuple[Result, ...]) -> list[str]:
    return ["  Coverage of words", *(f"{r['coverage']:.1%}" for r in results)]


def _task_rows(results: tuple[Result, ...]) -> list[list[str]]:
    def accuracy(result: Result) -> str:
        return f"{result['accuracy']:.1%} ± {result['deviation']:.1%}"

    first = results[0]
    return [
        [],
        [f"Classification: {first['name']}, {first['texts']:,} texts"],
        ["  Accuracy", *map(accuracy, results)],
        ["  Accuracy of TF-IDF", *(accuracy(r["tfidf"]) for r in results)],
        ["  Largest class", *(f"{r['majority']:.1%}" for r in results)],
        _coverage_row(results),
        *([f"  Texts left out: {why}: {count:,}"] for why, count in first["dropped"].items()),
    ]


def _share(share: float, among: int) -> str:
    return f"{share:.1%} of {among:>6,}" if among else "none answered"
