"""The rows of a Parquet file, a few at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from motvec.corpus.readers.fields import TextField, fields_among, no_text_field
from motvec.corpus.records import Drop, Dropped, Record
from motvec.errors import FileError
from motvec.files.compression import is_bomb
from motvec.progress import Advance

_BATCH_ROWS = 256


def read_parquet(
    path: Path, text_field: TextField, advance: Advance | None = None
) -> Iterator[Record | Dropped]:
    import pyarrow  # slow to import
    from pyarrow.parquet import ParquetFile

    faults = (pyarrow.ArrowException, OSError, ValueError, OverflowError)
    with path.open("rb") as stream:
        try:
            file = ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        except faults as error:
            cause = f"not a whole Parquet file ({_brief(error)}). Copy or download it again."
            raise FileError(path, cause) from error
        names = tuple(file.schema_arrow.names)
        fields = fields_among(names, text_field)
        if not fields.text:
            yield Dropped(Drop.NO_TEXT_FIELD, cause=no_text_field(names, text_field))
            return
        stored, groups = path.stat().st_size, range(file.num_row_groups)
        if is_bomb(stored, sum(file.metadata.row_group(n).total_byte_size for n in groups)):
            yield Dropped(Drop.TOO_LARGE, cause="it expands as a compression bomb does.")
            return
        row_bytes = stored / max(1, file.metadata.num_rows)
        for group in groups:
            try:
                for rows in _row_batches(file, group, sorted(fields.keys)):
                    yield from map(fields.record, rows)
                    if advance:
                        advance(int(len(rows) * row_bytes))
            except faults as error:
                size = file.metadata.row_group(group).num_rows
                cause = f"row group {group:,}, of {size:,} rows, is damaged ({_brief(error)})."
                yield Dropped(Drop.DAMAGED, text=cause, cause=cause)


def _row_batches(file: Any, group: int, columns: list[str]) -> Iterator[list[dict[str, Any]]]:
    for batch in file.iter_batches(_BATCH_ROWS, [group], columns, use_threads=False):
        yield batch.to_pylist()


def _brief(error: Exception) -> str:
    return str(error).split("\n")[0].split(". ")[0].rstrip(".")
