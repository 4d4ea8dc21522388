"""Read a static model of model2vec or sentence-transformers, from a folder or the hub."""

from pathlib import Path
from typing import Any

import numpy as np

from motvec import extras
from motvec.errors import FileError
from motvec.vectors.arrays import Floats, row_norms
from motvec.vectors.contents import Contents

TENSORS, TOKENIZER = "model.safetensors", "tokenizer.json"

_SUBFOLDERS = ("", "0_StaticEmbedding")
_WORD_START = ("▁", "Ġ")  # of SentencePiece, and of byte-level BPE


def is_model(folder: Path) -> bool:
    return any((folder / subfolder / TENSORS).is_file() for subfolder in _SUBFOLDERS)


def fetch(address: str) -> Path:
    """The folder, in the hub's cache, of `hf://OWNER/NAME` or `hf://OWNER/NAME@REVISION`."""
    extras.require("hub", "Opening a model of the Hugging Face hub")
    from huggingface_hub import hf_hub_download, snapshot_download

    name, _, revision = address.removeprefix("hf://").strip("/").partition("@")
    files = [f"{sub}/{file}".lstrip("/") for sub in _SUBFOLDERS for file in (TENSORS, TOKENIZER)]
    try:
        modules = Path(hf_hub_download(name, "modules.json", revision=revision or None))
        if b"StaticEmbedding" in modules.read_bytes():
            return Path(snapshot_download(name, revision=revision or None, allow_patterns=files))
    except Exception as error:  # those of the hub, of its HTTP client and of the disk
        cause = str(error).strip().partition("\n")[0]
        raise FileError(address, f"the hub gave no static model: {cause}") from error
    raise FileError(address, "this is not a static model. It can be a --teacher of `distill`.")


def read(folder: Path) -> Contents:
    extras.require("hub", "Opening a model of model2vec")
    from safetensors import safe_open
    from tokenizers import Tokenizer

    [folder, *_] = (folder / sub for sub in _SUBFOLDERS if (folder / sub / TENSORS).is_file())
    try:
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        tokens = [
            tokenizer.id_to_token(number) or "" for number in range(tokenizer.get_vocab_size())
        ]
        with safe_open(folder / TENSORS, framework="numpy") as tensors:
            matrix = _table(tensors)[: len(tokens)]
        if matrix.ndim != 2 or len(matrix) < len(tokens) or not matrix.size:
            raise ValueError(f"it has {len(tokens):,} tokens, and a table of {matrix.shape}")
        if not np.isfinite(norms := row_norms(matrix)).all():
            raise ValueError("a vector is not finite")
    except Exception as error:  # both libraries raise Exception itself
        raise FileError(folder, f"not a static model that can be read: {error}.") from error
    return Contents(
        words=_as_words(tokens), matrix=matrix, norms=norms, subword_tokenizer=tokenizer.to_str()
    )


def _table(tensors: Any) -> Floats:
    """A row for each token, with its weight folded in."""
    names = set(tensors.keys())
    if not (found := names & {"embeddings", "embedding.weight"}):
        raise ValueError("it has no table of embeddings. A transformer can be a --teacher")
    table: Floats = tensors.get_tensor(found.pop()).astype(np.float32, copy=False)
    if "mapping" in names:
        table = table[tensors.get_tensor("mapping")]
    if "weights" in names:
        table = table * tensors.get_tensor("weights").astype(np.float32)[:, None]
    return table


def _as_words(tokens: list[str]) -> list[str]:
    """Whole words lose their mark, so that queries find them, and other pieces get BERT's."""
    if sum(token.startswith(_WORD_START) for token in tokens) > len(tokens) / 10:
        tokens = [token[1:] if token.startswith(_WORD_START) else f"##{token}" for token in tokens]
    words: dict[str, None] = {}
    for number, token in enumerate(tokens):
        words[token if token and "\n" not in token and token not in words else f"[{number}]"] = None
    return list(words)
