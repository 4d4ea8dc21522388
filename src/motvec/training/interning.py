"""Number the distinct runs of bytes between white space, with no Python object for each."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from motvec.training.compiling import compiled, inlined

Ids = NDArray[np.int32]
Number = TypeVar("Number", bound=np.generic)

LINE_BREAK = 0
TOO_LONG = 1
FIRST_WORD = 2
TOO_LONG_MARK = b"\xff"  # stands for a dropped word; no UTF-8 text holds this byte

_NEWLINE, _SPACE = 10, 32
_EMPTY = 0  # a free slot; line breaks never go through the table
_FNV_OFFSET, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Interner:
    """A hash table with open addressing. Ids are given in order of first appearance."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._slots = np.zeros((1 << 16, 2), np.uint32)  # an id, and its run's hash
        self._spellings = np.full(1, _NEWLINE, np.uint8)  # each run, followed by a newline
        self._starts = np.arange(2, dtype=np.int64)  # of each id's spelling, and of the next one's
        self.size = 1
        self.ids(TOO_LONG_MARK)

    def ids(self, text: bytes) -> Ids:
        """The id of each run, and LINE_BREAK for each newline."""
        data = np.frombuffer(text + b" ", np.uint8)
        self._spellings = with_room(self._spellings, self.stored_bytes + len(data))
        self._starts = with_room(self._starts, self.size + len(data))
        ids = np.empty(len(data), np.int32)
        read = found = 0
        while read < len(data):
            if 2 * self.size >= len(self._slots):
                full, self._slots = self._slots, np.zeros((2 * len(self._slots), 2), np.uint32)
                _move(full, self._slots)
            table = self._slots, self._spellings, self._starts
            read, found, self.size = _intern(
                data, read, ids, found, *table, self.size, self._max_bytes
            )
        return ids[:found]

    @property
    def stored_bytes(self) -> int:
        return int(self._starts[self.size])

    def spellings(self, first: int) -> bytes:
        """The runs from id `first` on, each followed by a newline."""
        return self._spellings[self._starts[first] : self.stored_bytes].tobytes()


def with_room(array: NDArray[Number], size: int) -> NDArray[Number]:
    """The array, or a copy of it followed by zeros, with at least this size."""
    if size <= len(array):
        return array
    larger = np.zeros(2 * size, array.dtype)
    larger[: len(array)] = array
    return larger


@compiled
def _intern(
    data: Any,
    at: int,
    ids: Any,
    found: int,
    slots: Any,
    spellings: Any,
    starts: Any,
    size: int,
    max_bytes: int,
) -> tuple[int, int, int]:
    """Go on from byte `at` to the space that ends the data, or until the table is half full."""
    while at < len(data) and 2 * size < len(slots):
        start, state = at, _FNV_OFFSET
        while not _is_space(data[at]):
            state = (state ^ data[at]) * _FNV_PRIME
            at += 1
        if at - start > max_bytes:
            ids[found] = TOO_LONG
            found += 1
        elif at > start:
            code = np.uint32((state * _GOLDEN) >> np.uint64(32))
            slot = _slot_of(code, data, start, at - start, slots, spellings, starts)
            if slots[slot, 0] == _EMPTY:
                slots[slot, 0], slots[slot, 1] = size, code
                _append(data, start, at - start, spellings, starts, size)
                size += 1
            ids[found] = slots[slot, 0]
            found += 1
        if data[at] == _NEWLINE:
            ids[found] = LINE_BREAK
            found += 1
        at += 1
    return at, found, size


@inlined
def _is_space(byte: int) -> bool:
    return byte <= _SPACE and (byte == _SPACE or 9 <= byte <= 13)


@inlined
def _slot_of(
    code: Any, data: Any, start: int, length: int, slots: Any, spellings: Any, starts: Any
) -> int:
    """The slot that holds this run, or else the free one where it belongs."""
    slot = int(np.int64(code)) & (len(slots) - 1)
    while slots[slot, 0] != _EMPTY:
        held = slots[slot, 0]
        if slots[slot, 1] == code and starts[held + 1] - starts[held] == length + 1:
            same = 0
            while same < length and spellings[starts[held] + same] == data[start + same]:
                same += 1
            if same == length:
                break
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@inlined
def _append(data: Any, start: int, length: int, spellings: Any, starts: Any, size: int) -> None:
    for offset in range(length):
        spellings[starts[size] + offset] = data[start + offset]
    spellings[starts[size] + length] = _NEWLINE
    starts[size + 1] = starts[size] + length + 1


@compiled
def _move(slots: Any, larger: Any) -> None:
    for old in range(len(slots)):
        if slots[old, 0] != _EMPTY:
            slot = slots[old, 1] & (len(larger) - 1)
            while larger[slot, 0] != _EMPTY:
                slot = (slot + 1) & (len(larger) - 1)
            larger[slot, 0], larger[slot, 1] = slots[old, 0], slots[old, 1]
