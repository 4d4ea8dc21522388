from typing import Annotated

from typer import Argument, Option

import motvec
from motvec.cli import flags
from motvec.cli.output import show, show_json, show_table
from motvec.errors import MotvecError


def download(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME|URL]...", help="With none, lists the names.", show_default=False),
    ] = None,
    sha256: Annotated[
        str | None, Option(metavar="DIGEST", help="The digest that the file must have.")
    ] = None,
    mirror: Annotated[
        str | None, Option(metavar="URL|DIR", help="Take the named files from here instead.")
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace what is in the cache under that name.")
    ] = False,
    json: flags.Json = False,
) -> None:
    """Fetch evaluation sets, public vectors or a packed model.

    A downloaded model's name stands as MODEL in every command. Files go to the folder that
    MOTVEC_CACHE names, or else to your user's cache.
    """
    from motvec.files.downloads.catalogue import item_for

    if not names:
        _show_catalogue(json)
        return
    if sha256 and len(names) > 1:
        raise MotvecError("--sha256 is for one file. End each URL with #sha256=DIGEST instead.")
    items = [item_for(name, sha256) for name in names]  # a slip is found before any long work
    results, failures = [], []
    for name, item in zip(names, items, strict=True):
        try:
            path = motvec.download(name, sha256=sha256, mirror=mirror, overwrite=overwrite)
        except MotvecError as error:  # the others are still worth having
            failures.append(str(error))
            continue
        results.append({"name": item.name, "kind": item.kind, "path": str(path), **item.about})
        if not json:
            show(f"{item.name}: {path}")
    if json and results:
        show_json({"downloads": results})
    if failures:
        raise MotvecError("\n".join(failures))


def _show_catalogue(as_json: bool) -> None:
    from motvec.files.downloads.catalogue import CATALOGUE

    items = CATALOGUE.values()
    if as_json:
        show_json({"available": [{"name": i.name, "kind": i.kind, **i.about} for i in items]})
    else:
        rows = [(item.name, item.description, item.licence) for item in items]
        show_table([("Name", "What", "Licence"), *rows], left=3)
