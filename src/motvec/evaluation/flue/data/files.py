"""Where a data set's files are, and what to do if they are not there."""

from pathlib import Path, PurePosixPath

from motvec.errors import FileError, MotvecError
from motvec.files.downloads import cache_folder
from motvec.files.paths import AnyPath, user_path


class MissingDataError(MotvecError):
    """`command` fetches the data, and `reason` says which file is missing."""

    def __init__(self, reason: str, command: str, advice: str = "") -> None:
        super().__init__(reason, command, advice)
        self.reason, self.command = reason, command

    def __str__(self) -> str:
        return "{} To fetch it, run `{}`{}.".format(*self.args)


class Place:
    """What `--data` names: the parent of the data sets, one set's folder, or one of its files."""

    def __init__(self, data: AnyPath | None) -> None:
        self._is_cache = data is None
        path = cache_folder() / "data" if data is None else user_path(data)
        if data is not None and not path.exists():
            raise FileError(path, "no such file or folder.")
        self.file = path if path.is_file() else None
        self.folder = path.parent if self.file else path
        self.found: set[Path] = set()

    def find(self, *names: str) -> Path | None:
        """The first of these files, named as from the parent of the data sets, that is here."""
        for name in names:
            parts = PurePosixPath(name).parts
            for start in range(len(parts)):
                if (path := self.folder.joinpath(*parts[start:])).is_file():
                    self.found.add(path)
                    return path
        return None

    def need(self, download: str, *names: str) -> Path:
        if path := self.find(*names):
            return path
        raise self.missing(download, names[0])

    def missing(self, download: str, name: str) -> MissingDataError:
        where = "the download cache" if self._is_cache else "the place that --data names"
        advice = "" if self._is_cache else ", and leave out --data"
        return MissingDataError(f"{name} is not in {where}.", f"motvec download {download}", advice)
