"""The rows of a Parquet file, streamed by DuckDB."""

import glob
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import duckdb

from motvec.corpus.readers.fields import TextField, fields_among, no_text_field
from motvec.corpus.records import Drop, Dropped, Record
from motvec.errors import FileError
from motvec.files.compression import is_bomb
from motvec.files.paths import as_text
from motvec.progress import Advance

_BATCH_ROWS = 256
_CONFIG: dict[str, Any] = {
    "threads": 1,  # each worker reads for itself
    "memory_limit": "1GB",  # holds even where the footer lies about sizes
    "temp_directory": "",  # nothing is spilled to disk
    "autoinstall_known_extensions": False,  # nor downloaded
}
_TABLE = "read_parquet(?, hive_partitioning = false)"
_ROW_GROUPS = """
    SELECT any_value(row_group_num_rows), sum(total_uncompressed_size)
    FROM parquet_metadata(?) GROUP BY row_group_id ORDER BY row_group_id
"""

_Row = tuple[Any, ...]


def read_parquet(
    path: Path, text_field: TextField, advance: Advance | None = None
) -> Iterator[Record | Dropped]:
    if as_text(path.absolute()) != str(path.absolute()):
        raise FileError(path, "the path of a Parquet file must be valid UTF-8. Rename it.")
    with duckdb.connect(config=_CONFIG) as database:
        database.execute("SET parquet_metadata_cache = true; SET TimeZone = 'UTC'")
        query = partial(_query, database, path)
        try:
            columns = tuple(name for name, *_ in query(f"DESCRIBE FROM {_TABLE}"))
            groups = list(query(_ROW_GROUPS))
        except duckdb.Error as error:
            cause = f"not a whole Parquet file ({_brief(error)}). Copy or download it again."
            raise FileError(path, cause) from error
        fields, stored = fields_among(columns, text_field), path.stat().st_size
        if not fields.text:
            yield Dropped(Drop.NO_TEXT_FIELD, cause=no_text_field(columns, text_field))
        elif is_bomb(stored, sum(size for _, size in groups)):
            yield Dropped(Drop.TOO_LARGE, cause="it expands as a compression bomb does.")
        else:
            keys, starts = sorted(fields.keys), [0, *accumulate(count for count, _ in groups)]
            rows = _rows(query, [columns.index(key) for key in keys], starts)
            for number, row in enumerate(rows, 1):
                if isinstance(row, Dropped):
                    yield row
                else:
                    yield fields.record(dict(zip(keys, row, strict=True)))
                if advance and number % _BATCH_ROWS == 0:
                    advance(stored * _BATCH_ROWS // max(number, starts[-1]))


def _rows(
    query: Callable[..., Iterator[_Row]], columns: list[int], starts: list[int]
) -> Iterator[_Row | Dropped]:
    """In one pass; after an error, a row group at a time, so that damage costs only its own."""
    select = f"SELECT {', '.join(f'#{column + 1}' for column in columns)} FROM {_TABLE}"
    done = 0
    with suppress(duckdb.Error):
        for row in query(select):
            yield row
            done += 1
    select += " WHERE file_row_number >= ? AND file_row_number < ?"
    for group, (start, stop) in enumerate(pairwise(starts)):
        try:
            if stop > done:
                yield from query(select, max(start, done), stop)
        except duckdb.Error as error:
            cause = f"row group {group:,}, of {stop - start:,} rows, is damaged ({_brief(error)})."
            yield Dropped(Drop.DAMAGED, text=cause, cause=cause)


def _query(
    database: duckdb.DuckDBPyConnection, path: Path, sql: str, *bounds: int
) -> Iterator[_Row]:
    try:
        database.execute(sql, [glob.escape(str(path.absolute())), *bounds])
        while rows := database.fetchmany(_BATCH_ROWS):
            yield from rows
    except RuntimeError as error:
        if "interrupted" in str(error):  # how DuckDB reports Ctrl-C
            raise KeyboardInterrupt from error
        raise


def _brief(error: Exception) -> str:
    """The first words of DuckDB's message, without its error class or the file's path."""
    message = str(error).split("\n")[0].split("Error: ")[-1]
    return message.split(" '")[0].split(' "')[0].split(". ")[0].rstrip(".")
