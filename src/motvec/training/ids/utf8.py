"""Check that bytes are UTF-8, many times faster than decoding them does."""

import codecs
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from motvec.training.jit.compiling import compiled, inlined

_MARGIN = b"   "  # a character's last byte is at most three from its first


def mended(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The blocks with U+FFFD for what is not UTF-8. A character may straddle two of them."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    for block in blocks:
        pending, _ = decoder.getstate()
        yield block if not pending and is_valid(block) else decoder.decode(block).encode()
    if rest := decoder.decode(b"", final=True):
        yield rest.encode()


def is_valid(block: bytes) -> bool:
    return not _has_fault(np.frombuffer(b"".join([_MARGIN, block, _MARGIN]), np.uint8))


@compiled
def _has_fault(data: Any) -> bool:
    """Without a branch, so that the compiler checks a vector of bytes at a time."""
    fault = False
    for at in range(len(data) - 3):
        previous, byte = data[at + 2], data[at + 3]
        must_continue = (previous >= 0xC0) | (data[at + 1] >= 0xE0) | (data[at] >= 0xF0)
        continues = (byte >= 0x80) & (byte < 0xC0)
        fault |= (continues != must_continue) | _is_forbidden(previous, byte)
    return fault


@inlined
def _is_forbidden(first: int, second: int) -> bool:
    """Whether a character that starts so is overlong, a surrogate, or beyond U+10FFFF."""
    overlong = (first == 0xC0) | (first == 0xC1)
    overlong |= ((first == 0xE0) & (second < 0xA0)) | ((first == 0xF0) & (second < 0x90))
    surrogate = (first == 0xED) & (second >= 0xA0)
    return overlong | surrogate | (first > 0xF4) | ((first == 0xF4) & (second >= 0x90))
