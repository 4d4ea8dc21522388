"""Write a folder that model2vec and sentence-transformers load as a static model."""

import json
from pathlib import Path

import numpy as np

from motvec.errors import FileError
from motvec.files.atomic import atomic_write, write_text
from motvec.text.huggingface import CONTINUING, tokenizer_json
from motvec.text.tokenizer import Tokenizer
from motvec.vectors.arrays import Floats, slices, slices_with_progress
from motvec.vectors.contents import Contents
from motvec.vectors.correction import Corrector
from motvec.vectors.formats.model2vec import TENSORS, TOKENIZER
from motvec.vectors.lookup import Lookup
from motvec.vectors.pooling import STEM_LETTERS
from motvec.vectors.sentences import WordRows
from motvec.vectors.storage.card import facts_block
from motvec.vectors.storage.parts import describe

_CONFIG, _MODULES, _CARD = "config.json", "modules.json", "README.md"
_UNKNOWN = "[UNK]"  # sentence-transformers counts it in a text, so its row is zeros
_MARK = {"exported_by": "motvec"}
_PIPELINE = {"StaticEmbedding": ".", "Normalize": "1_Normalize"}


def write_model2vec(contents: Contents, folder: Path, overwrite: bool) -> None:
    """A row is what its word adds to a text, so that the mean of rows is `embed`'s direction."""
    from safetensors.numpy import save

    contents.require_words("Writing it again for model2vec")
    _require_free(folder, overwrite)
    tokens, table = _tokens_and_rows(contents)
    tokenizer = contents.tokenizer or Tokenizer(lowercase=not contents.seems_cased)
    modules = [
        {"idx": n, "name": str(n), "path": path, "type": f"sentence_transformers.models.{module}"}
        for n, (module, path) in enumerate(_PIPELINE.items())
    ]
    config = {"model_type": "model2vec", "hidden_dim": table.shape[1], "normalize": True}
    for name, value in {
        _CONFIG: config | {"max_length": None} | _MARK,
        _MODULES: modules,
        TOKENIZER: tokenizer_json(tokenizer, tokens, _UNKNOWN),
    }.items():
        write_text(folder / name, json.dumps(value, ensure_ascii=False))
    write_text(folder / _CARD, f"# Static sentence vectors\n\n{facts_block(describe(contents))}")
    with atomic_write(folder / TENSORS) as file:
        file.write(save({"embeddings": table}))


def _tokens_and_rows(contents: Contents) -> tuple[list[str], Floats]:
    """An unseen word is cut into its longest known start, then letters whose rows are zeros."""
    corrector, word_rows = Corrector(contents, Lookup(contents.words)), WordRows(contents)
    words = dict.fromkeys([*contents.words, *corrector.unaccented_forms()])
    words.pop(_UNKNOWN, None)
    starts = {word[:STEM_LETTERS] for word in words}
    stems = sorted(stem for stem in starts - words.keys() if stem.isalpha())
    letters = sorted(letter for letter in set("".join(words)) if not letter.isdigit())
    tokens = list(dict.fromkeys([*words, *stems, _UNKNOWN, *(CONTINUING + c for c in letters)]))
    table = np.zeros((len(tokens), contents.matrix.shape[1]), np.float32)
    for part in slices_with_progress(f"Writing {TENSORS}", len(words)):
        rows = np.array([corrector.in_text(token) for token in tokens[part]])
        table[part] = word_rows.of_known(rows)
    for part in slices(len(stems)):
        table[len(words) :][part] = word_rows.of_unseen(stems[part])
    return tokens, table


def _require_free(folder: Path, overwrite: bool) -> None:
    """A finished model is not replaced, nor is a stranger's file, but a cut export is."""
    if folder.exists() and not folder.is_dir():
        raise FileError(folder, "this is a file, and model2vec's files go in a folder.")
    config = folder / _CONFIG
    is_ours = config.is_file() and json.dumps(_MARK)[1:-1].encode() in config.read_bytes()
    if not overwrite and any(folder.glob("[!.]*")) and (not is_ours or (folder / TENSORS).exists()):
        raise FileError(folder, "it is not empty. Choose another folder, or pass --overwrite.")
    (folder / TENSORS).unlink(missing_ok=True)  # it must not meet another model's tokeniser
