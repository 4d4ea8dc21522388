"""A sentence-transformers model, whose answers are kept in the user's cache."""

import json
import logging
import re
import warnings
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from xxhash import xxh3_128, xxh3_128_hexdigest

from motvec import progress
from motvec.errors import FileError
from motvec.files.atomic import atomic_write
from motvec.files.downloads import cache_folder
from motvec.files.paths import last_name, user_path
from motvec.vectors.arrays import Floats, slices

_CHUNK = 2000  # texts in a file of the cache
_CPU_BATCH, _GPU_BATCH = 32, 256
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")

log = logging.getLogger(__name__)


class Teacher:
    def __init__(self, name: str) -> None:
        """`name` is a folder, or a model of the Hugging Face hub."""
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        is_folder = user_path(name).is_dir()
        self.name = last_name(user_path(name)) if is_folder else name.removeprefix("hf://")
        if not (is_folder or _HUB_NAME.fullmatch(self.name)):
            raise FileError(name, "no such folder. A teacher from the hub is named OWNER/NAME.")
        try:
            source = str(user_path(name)) if is_folder else self.name
            model = SentenceTransformer(source, device=self.device).float()
        except Exception as error:  # the hub, transformers and safetensors each raise their own
            cause = str(error).strip().partition("\n")[0]
            raise FileError(name, f"this teacher cannot be loaded: {cause}") from error
        self.fingerprint = _fingerprint(model)
        self._cache = cache_folder() / "teachers" / f"{self.fingerprint}-{self.device}"
        self._model = _in_int8(model) if self.device == "cpu" else model
        log.info("The teacher runs on the %s.", "CPU, in int8" if self.device == "cpu" else "GPU")

    def encode(self, texts: list[str], unit: str) -> Floats:
        """A vector of length 1 for each text."""
        chunks = []
        with progress.task("Asking the teacher", len(texts), unit) as advance:
            for part in slices(len(texts), _CHUNK):
                path = self._cache / f"{xxh3_128_hexdigest(json.dumps(texts[part]).encode())}.npy"
                if path.exists():
                    advance(part.stop - part.start)
                else:
                    self._write(texts[part], path, advance)
                chunks.append(np.load(path))
        return np.concatenate(chunks, dtype=np.float32)

    def _write(self, texts: list[str], path: Path, advance: progress.Advance) -> None:
        """Texts of one length go together, since padding costs as much as words."""
        size, batches = _CPU_BATCH if self.device == "cpu" else _GPU_BATCH, []
        tokenizer = self._model.tokenizer  # a static model has one of another library
        lengths = list(map(len, tokenizer(texts).input_ids if callable(tokenizer) else texts))
        order = np.argsort(lengths, kind="stable")
        for part in slices(len(texts), size * (4 if np.mean(lengths) < 8 else 1)):
            batch = [texts[index] for index in order[part]]
            batches.append(
                self._model.encode(
                    batch, batch_size=len(batch), normalize_embeddings=True, show_progress_bar=False
                )
            )
            advance(len(batch))
        with atomic_write(path) as file:
            np.save(file, np.concatenate(batches, dtype=np.float16)[np.argsort(order)])


def _fingerprint(model: SentenceTransformer) -> str:
    """Of its weights and its layout. The same weights may be pooled in several ways."""
    digest = xxh3_128(repr(list(model)[1:]).encode())
    for weights in model.state_dict().values():
        digest.update(weights.cpu().numpy().tobytes())
    return digest.hexdigest()


def _in_int8(model: SentenceTransformer) -> SentenceTransformer:
    from torch.ao import quantization

    with warnings.catch_warnings(action="ignore"):  # PyTorch means to move this to another package
        layers = {torch.nn.Linear: quantization.per_channel_dynamic_qconfig}
        quantization.quantize_dynamic(model, layers, inplace=True)  # type: ignore[no-untyped-call]
    return model
