"""Texts to the rows of a model2vec model, by its own tokeniser."""

import json
from itertools import chain

import numpy as np
from tokenizers import Tokenizer

from motvec.vectors.encoding import Tokens


class SubwordEncoder:
    def __init__(self, serialized: str) -> None:
        self._tokenizer = Tokenizer.from_str(serialized)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        model = json.loads(serialized)["model"]
        self._unknown = model.get(
            "unk_id", self._tokenizer.token_to_id(model.get("unk_token") or "")
        )

    def encode(self, texts: list[str]) -> Tokens:
        valid = [text.encode(errors="replace").decode() for text in texts]
        encodings = self._tokenizer.encode_batch_fast(valid, add_special_tokens=False)
        ids = [encoding.ids for encoding in encodings]
        rows = np.fromiter(chain.from_iterable(ids), np.int32)
        rows[rows == self._unknown] = -2
        text_of = np.repeat(np.arange(len(texts)), np.fromiter(map(len, ids), np.intp))
        return Tokens(text_of, rows, [""], len(rows))
