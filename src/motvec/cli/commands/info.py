from typing import Annotated, Any

from typer import Argument

from motvec.cli import flags
from motvec.cli.output import show, show_json
from motvec.cli.task_views import show_classifier, show_index
from motvec.cli.views import show_crawl, show_funnel, show_info


def info(
    model: Annotated[
        str, Argument(metavar="MODEL", help="A model, a classifier, or a folder that motvec made.")
    ],
    json: flags.Json = False,
) -> None:
    """Describe a model and how it was trained, or anything else that motvec made."""
    from motvec.workflows.info import info_of

    (show_json if json else _show)(info_of(model))


def _show(found: dict[str, Any]) -> None:
    if found.get("kind") == "classifier":
        show_classifier(found["summary"])
        return
    if "complete" not in found:
        show_info(found)
        return
    state = "" if found["complete"] else ", unfinished: the command that made it goes on with it"
    show(f"A {found['kind']} of motvec {found['motvec']}{state}.")
    for key in ("sources", "models", "files"):
        if key in found:
            show(f"{key.capitalize()}: {', '.join(found[key])}")
    if "summary" in found:
        {"crawl": show_crawl, "index": show_index}.get(found["kind"], show_funnel)(found["summary"])
    for stage in found.get("stages", {}).values():
        show("")
        _show(stage)
