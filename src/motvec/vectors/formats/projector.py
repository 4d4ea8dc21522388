"""Write the Embedding Projector's folder."""

from pathlib import Path

from motvec.errors import FileError
from motvec.files.atomic import atomic_write, write_text
from motvec.vectors.arrays import slices_with_progress
from motvec.vectors.contents import Contents
from motvec.vectors.formats.word2vec_text import format_rows

_TENSORS, _LABELS, _CONFIG = _FILES = "vectors.tsv", "metadata.tsv", "projector_config.pbtxt"


def write_projector(contents: Contents, keys: list[bytes], folder: Path, overwrite: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise FileError(folder, "this is a file, and the projector's files go in a folder.")
    if not overwrite and any(entry.name not in _FILES for entry in folder.glob("[!.]*")):
        raise FileError(
            folder,
            "it holds other files. Choose another folder, or pass --overwrite to write among them.",
        )
    with atomic_write(folder / _TENSORS) as file:
        for part in slices_with_progress(f"Writing {_TENSORS}", len(keys)):
            file.write(b"".join(row + b"\n" for row in format_rows(contents.matrix[part], b"\t")))
    # A single column has no header. A line that looks blank would be skipped, and shift the rest.
    labels = (key.decode() for key in keys)
    shown = (word if word.replace("\ufeff", "").strip() else ascii(word)[1:-1] for word in labels)
    write_text(folder / _LABELS, "".join(f"{word}\n" for word in shown))
    entries = {"tensor_name": "motvec", "tensor_path": _TENSORS, "metadata_path": _LABELS}
    lines = "".join(f'  {key}: "{value}"\n' for key, value in entries.items())
    write_text(folder / _CONFIG, f"embeddings {{\n{lines}}}\n")
