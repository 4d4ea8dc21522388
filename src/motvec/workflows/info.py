"""What a folder or a model is, for `motvec info`."""

from pathlib import Path
from typing import Any

from motvec.files import folders
from motvec.files.paths import AnyPath, user_path
from motvec.vectors.loading import load

_STAGES = ("crawl", "corpus", "trained", "model")
_TOLD = ("seeds", "sources", "settings", "summary", "models", "files")


def info_of(given: AnyPath) -> dict[str, Any]:
    """A model's card, which a build with a finished model gives too; else its manifest's facts."""
    path = user_path(given)
    kind = folders.kind_of(path)
    if kind is None or _is_finished(path / "model" if kind == "build" else path, "model"):
        return load(given).info()
    manifest = folders.manifest_of(path, kind)
    found = {
        "kind": kind,
        "motvec": manifest.get("motvec"),
        "complete": bool(manifest.get("complete")),
    }
    stages = {
        name: info_of(path / name)
        for name in _STAGES
        if kind == "build" and folders.kind_of(path / name)
    }
    return (
        found
        | {key: manifest[key] for key in _TOLD if key in manifest}
        | ({"stages": stages} if stages else {})
    )


def _is_finished(path: Path, kind: str) -> bool:
    return folders.kind_of(path) == kind and bool(folders.manifest_of(path, kind).get("complete"))
