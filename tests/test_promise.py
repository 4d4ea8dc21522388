"""All that users' programs may rely on, a line each, against the list in `promised.txt`.

To promise more, add lines. To change or remove one, give its upgrade step in CHANGELOG.md.
"""

import inspect
import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import get_args

import pytest
from typer.main import get_command

import flue_made
import motvec
import topics
from motvec.cli.app import app, main
from motvec.corpus.records import Drop
from motvec.crawler.records import SkipReason
from motvec.vectors.maps.layout import Centre, Point
from motvec.web.app import create_app
from sites import page

PROMISED = Path(__file__).with_name("promised.txt").read_text("utf-8").splitlines()

# Their keys are reasons or labels, which depend on the data.
COUNTS = {"classes", "dropped", "dropped_lines", "dropped_words", "refused", "repairs"}
PROTOCOLS = {"__contains__", "__fspath__", "__getitem__", "__iter__", "__len__"}


def assert_promised(part, lines):
    found = {f"{part} {line}" for line in lines}
    promised = {line for line in PROMISED if line.startswith(f"{part} ")}
    assert sorted(promised - found) == [], "these promises are broken"
    assert sorted(found - promised) == [], "add these to promised.txt, or make them private"


def parameters(name, function):
    for place, (key, p) in enumerate(inspect.signature(function).parameters.items()):
        if p.kind is p.VAR_KEYWORD:
            [options] = get_args(p.annotation)
            yield from (f"{name}(*, {option})" for option in options.__annotations__)
        elif key != "self":
            default = "" if p.default is p.empty else f"={p.default!r}"
            yield f"{name}({'*' if p.kind is p.KEYWORD_ONLY else place}, {key}{default})"


def members(name, kind):
    if issubclass(kind, tuple):
        yield f"{name}{kind._fields}"
    elif issubclass(kind, Exception):
        yield from (f"{name} is a {base.__name__}" for base in kind.__bases__)
    elif is_dataclass(kind):
        yield from (f"{name}.{field.name}" for field in fields(kind))
    elif kind not in (motvec.Index, motvec.Classifier):  # which only functions make
        yield from parameters(name, kind)
    for key, member in vars(kind).items():
        if key in PROTOCOLS or isinstance(member, property):
            yield f"{name}.{key}"
        elif inspect.isfunction(member) and not key.startswith("_"):
            yield f"{name}.{key}()"
            yield from parameters(f"{name}.{key}", member)


def test_python():
    lines = [*motvec.__all__, *members("Map.centre", Centre), *members("Map.points", Point)]
    for name in set(motvec.__all__) - {"__version__"}:
        public = getattr(motvec, name)
        lines += (members if inspect.isclass(public) else parameters)(name, public)
    stored = Path(__file__).with_name("stored") / "v1" / "build"
    errors = motvec.FileError("a.txt", "vide"), motvec.UnknownWordError("fromge")
    for made in (motvec.load(stored), motvec.Corpus(stored), motvec.Crawl(stored), *errors):
        lines += (f"{type(made).__name__}.{key}" for key in vars(made) if not key.startswith("_"))
    assert_promised("python", lines)


def test_commands_and_flags():
    lines, commands = [], dict(get_command(app).commands)
    commands |= {f"classify {k}": each for k, each in commands.pop("classify").commands.items()}
    for name, command in commands.items():
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        lines.append(" ".join([name, *(argument.metavar for argument in arguments)]))
        for p in command.params:
            flags = [] if p in arguments else [*p.opts, *p.secondary_opts]
            lines += (f"{name} {flag}{' (required)' * p.required}" for flag in flags)
            lines += (f"{name} {p.opts[0]}={choice}" for choice in getattr(p.type, "choices", ()))
    assert_promised("command", lines)


def test_routes():
    described = create_app({}, None).openapi()
    lines = []
    for path, route in described["paths"].items():
        lines += (f"{path}?{p['name']}" for p in route["get"].get("parameters", ()))
        for kind, content in route["get"]["responses"]["200"]["content"].items():
            shape = (
                content.get("schema", {}).get("$ref", kind).removeprefix("#/components/schemas/")
            )
            lines.append(f"{path} gives {shape}")
    for name, schema in described["components"]["schemas"].items():
        lines += (f"{name}.{key}" for key in schema["properties"])
    assert_promised("http", lines)


def test_reasons():
    assert_promised(
        "reason", [*(f"corpus: {r}" for r in Drop), *(f"crawl: {r}" for r in SkipReason)]
    )


def keys(value, path):
    """The path to every key, at any depth."""
    if isinstance(value, list):
        for item in value:
            yield from keys(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from () if key in COUNTS else keys(inner, f"{path}.{key}")


@pytest.fixture
def printed(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, and gives its JSON."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MOTVEC_CACHE", str(tmp_path / "cache"))

    def run(command):
        with pytest.raises(SystemExit) as end:
            main([*command.split(), "--json"])
        out, err = capsys.readouterr()
        assert end.value.code == 0, err
        return json.loads(out)

    return run


@pytest.mark.slow
def test_json_of_the_stages_and_queries(printed, website):
    site = website({"/": page("</p><p>".join(topics.sentences(400)))})
    rows = [f"{word};{topic}" for topic, words in topics.TOPICS.items() for word in words]
    Path("avis.csv").write_text("\n".join(["texte;classe", *rows]), "utf-8")
    Path("paires.txt").write_text("chat chien 9\nchat pain 1\n", "utf-8")
    Path("paires.csv").write_text("le chat,un chien,4\nle chat,du pain,1\n", "utf-8")
    topics.write_retrieval_set(Path("faq"))
    Path("coupé.jsonl").write_text('{"text": "Le début', "utf-8")
    small = "--sample 0 --epochs 2 --threads 1"
    commands = [
        f"crawl {site.url} -o crawl --delay 0",
        "corpus crawl coupé.jsonl -o corpus",
        "export corpus -o texte.txt",
        f"train corpus -o model --dim 24 {small}",
        f"adapt model corpus -o adapted {small}",
        f"build corpus -o out --dim 24 {small}",
        "evaluate model --pairs paires.txt --sts paires.csv --retrieval faq --classify avis.csv",
        "similar model fromagge --exact",
        "analogy model chat chien pain",
        "similarity model chat chien",
        "map model chat",
        "convert model -o model.vec --format word2vec-text",
        "shrink adapted -o small",
        "pack small -o small.motvec --description Essai --credit X --licence CC0",
        "info small.motvec",
        "download",
        "embed model avis.csv -o avis.npy",
        "index model faq/corpus.jsonl -o index",
        "search index chat",
        "classify train model avis.csv -o avis.clf",
        "expand model chat -o lexique.csv",
        "synonyms lexique.csv -o synonymes.txt",
        "shift model adapted",
    ]
    found = {command.split()[0]: printed(command) for command in commands}
    found["classify"] |= printed("classify predict avis.clf chat")
    found["classify"]["confusions"] = [{}]  # there may be none
    Path("questions-words-fr.txt").write_text("un roi une reine\n", "utf-8")
    found["download"] |= printed("download analogies --mirror .")
    # What repeats another command's answer is listed once.
    info, scores, built = found["info"], found["evaluate"], found["build"]
    assert (
        found.pop("train").keys() == found["adapt"].keys() == built["model"].keys() == info.keys()
    )
    assert (built["corpus"].keys(), built["scores"].keys()) == (
        found["corpus"].keys(),
        scores.keys(),
    )
    assert info["training"]["adaptation"]["training"].keys() == info["training"].keys()
    info["training"]["adaptation"] = found.pop("adapt")["training"]["adaptation"] | {"training": {}}
    found["build"] = dict.fromkeys(built)
    for side in ("before", "after"):
        assert found["shrink"][side].keys() > scores["models"][0].keys()
        found["shrink"][side] = dict.fromkeys(found["shrink"][side])
    assert_promised("json", [line for name in found for line in keys(found[name], name)])


@pytest.mark.slow
def test_json_of_flue_and_benchmark(printed, monkeypatch):
    flue_made.shrink_presets(monkeypatch, epochs=1, batch=64)
    flue_made.write_all(Path("data"))
    Path("data/nsd/wngt.fr.xml").rename("wngt.fr.xml")  # so that one task is skipped
    flue_made.vectors().save("model")
    flags = "--data data --runs 1 --threads 1"
    compared = printed(f"benchmark model -o out --tasks analogy,pawsx,nsd {flags}")
    Path("wngt.fr.xml").rename("data/nsd/wngt.fr.xml")
    scored = [printed(f"flue {task} model {flags}") for task in ("cls", "nsd")]
    analogies, pawsx = compared["models"][0]["results"]
    assert pawsx.keys() - scored[0]["results"][0].keys() == {"task"}
    compared["models"][0]["results"] = [analogies]
    for scores in (compared, *scored):
        scores["settings"] = {}  # the networks' own, which may change
    found = [("benchmark", compared), *(("flue", s) for s in scored)]
    assert_promised("scores", [line for name, answer in found for line in keys(answer, name)])
