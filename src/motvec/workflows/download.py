"""`download`: an evaluation set, public vectors or someone's pack, into the cache."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from motvec.errors import FileError, MotvecError
from motvec.files import folders
from motvec.files.atomic import atomic_write, write_text
from motvec.files.downloads import cache_folder, model_path
from motvec.files.downloads.catalogue import Item, Remote, item_for
from motvec.files.downloads.local import LocalCopy, local_copy, url_key
from motvec.files.downloads.unpacking import unpack
from motvec.files.paths import AnyPath, is_url
from motvec.vectors.formats import reading
from motvec.vectors.storage import folder, packs

log = logging.getLogger(__name__)


def download(
    name: str, *, sha256: str | None = None, mirror: AnyPath | None = None, overwrite: bool = False
) -> Path:
    """Download a named item, or the model at a URL, unless it is in the cache already.

    Returns the model's path, or the data folder. `sha256` is the digest that the file must
    have. `mirror` is a URL or a folder that holds the named item's files.
    """
    item = item_for(name, sha256)
    if mirror is not None and is_url(name):
        raise MotvecError("--mirror applies to names, not to a URL.")
    _log_terms(item.name, item.about)
    with _locked(item.name):
        if item.kind == "model":
            return _get_model(item, mirror, overwrite, is_listed=not is_url(name))
        data = cache_folder() / "data"
        for remote in item.files:
            _get_data(remote, data if remote.members else data / item.folder, mirror, overwrite)
        return data


def _log_terms(name: str, about: dict[str, str]) -> None:
    for key in ("credit", "licence"):
        if key in about:
            log.info("%s of %s: %s", key.capitalize(), name, about[key])


@contextmanager
def _locked(name: str) -> Iterator[None]:
    try:
        lock = FileLock(cache_folder() / "downloads" / f".{name}.lock", blocking=False).acquire()
    except Timeout:
        raise MotvecError(f"Another motvec command is downloading {name}.") from None
    with lock:
        yield


def _get_data(remote: Remote, into: Path, mirror: AnyPath | None, overwrite: bool) -> None:
    if not overwrite and all((into / name).is_file() for name in remote.members or [remote.name]):
        log.info("%s is in the cache already.", remote.name)
        return
    with local_copy(remote, mirror, is_listed=True) as file:
        if remote.members:
            unpack(file.path, remote.members, into)
        else:
            _install(file, into / remote.name)


def _get_model(item: Item, mirror: AnyPath | None, overwrite: bool, *, is_listed: bool) -> Path:
    """A pack is kept as it is. Another tool's file becomes a model folder, which opens at once."""
    [remote], target = item.files, model_path(item.name)
    receipt = model_path(f".{item.name}.origin")  # two URLs may end in the same name
    if _is_finished(target) and not overwrite:
        origin = receipt.read_text("utf-8").split() if receipt.exists() else []
        if (remote.sha256 or url_key(remote.url)) not in origin:
            raise FileError(target, "another model has this name. Pass --overwrite to replace it.")
        log.info("%s is in the cache already.", item.name)
        return target
    with local_copy(remote, mirror, is_listed=is_listed) as file:
        is_pack = packs.is_pack(file.path)
        contents = packs.read(file.path, check=True) if is_pack else reading.read(file.path)
        _remove(target)
        write_text(receipt, f"{url_key(remote.url)} {file.sha256}\n")
        if is_pack:
            _log_terms(item.name, contents.about)
            del contents  # Windows moves no file that is mapped
            _install(file, target)
        else:
            about = item.about | {"source": remote.name}
            with folders.claim(target, "model", overwrite=overwrite):
                folder.write(replace(contents.with_pooling(), about=about), target)
    if not remote.sha256:
        log.info("No digest was given to check it against. Its SHA-256 is %s.", file.sha256)
    return target


def _is_finished(model: Path) -> bool:
    try:
        return model.is_file() or bool(folders.read_manifest(model, "model"))
    except FileError:
        return False


def _remove(model: Path) -> None:
    if model.is_file() or model.is_symlink():
        model.unlink()
    elif folders.kind_of(model) == "model":
        shutil.rmtree(model)


def _install(file: LocalCopy, path: Path) -> None:
    if file.is_temporary:
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(file.path, path)
    else:
        with file.path.open("rb") as source, atomic_write(path) as copy:
            shutil.copyfileobj(source, copy)
