"""Number the distinct runs of bytes between white space, with no Python object for each.

A slot holds a short run itself, so most look-ups are one probe. The loops that see every byte and
every run do not branch on what they read: a mispredicted branch costs more than a look-up, and
without one the processor fetches many slots at once.

Those loops only read the table, so any number of threads may `glance` at texts while one thread
`settle`s what they missed, in order. A slot is written once, and one seen half written is a miss.
"""

from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from motvec.training.jit.compiling import compiled, inlined

Ids = NDArray[np.int32]
Number = TypeVar("Number", bound=np.generic)

LINE_BREAK = 0
TOO_LONG = 1
RARE = 2  # shared by the rarest words of a text that has too many distinct ones
FIRST_WORD = 3
TOO_LONG_MARK, _RARE_MARK = b"\xff", b"\xfe"  # their spellings; no UTF-8 text holds these bytes

_NEWLINE = 10
_IS_SPACE = np.array([bytes([byte]).isspace() for byte in range(256)], np.uint8)
_CHUNK_BYTES = 2048  # scanned at a time, so that the working arrays stay in the nearest cache

# A slot is two numbers: a key's head, and its tail above a 32-bit id. Id 0 marks a free slot.
_KEY_BYTES = 12
_HALF, _ID_BITS = np.uint64(32), np.uint64(0xFFFFFFFF)
_NEWLINES = np.uint64(0x0A0A0A0A0A0A0A0A)
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_GOLDEN, _ODD = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)  # SplitMix64's
_PADDING = b" " * 16  # ends the last run, and lets a whole key be read from any byte


class _Table(NamedTuple):
    slots: NDArray[np.uint64]  # (a power of two, 2), at most half full
    spellings: NDArray[np.uint8]  # each run, followed by a newline
    starts: NDArray[np.int64]  # of each id's spelling, and of the next one's


class Glance(NamedTuple):
    """A text with the ids that one probe gave."""

    table: "Interner"
    padded: bytes
    ids: Ids
    missed: NDArray[np.int64]  # (runs, 3): the place among the ids, the first byte, the length


class Interner:
    """A hash table with open addressing. Ids are given in order of first appearance."""

    def __init__(self, max_bytes: int, expected_runs: int = 1 << 14) -> None:
        self._max_bytes = max_bytes
        self._slots = np.zeros((2 << (expected_runs + FIRST_WORD).bit_length(), 2), np.uint64)
        self._spellings = np.full(1, _NEWLINE, np.uint8)
        self._starts = np.arange(2, dtype=np.int64)
        self.size = 1
        self.ids(TOO_LONG_MARK + b" " + _RARE_MARK)

    def ids(self, text: bytes) -> Ids:
        """The id of each run, and LINE_BREAK for each newline."""
        return self.settle(self.glance(text))

    def glance(self, text: bytes) -> Glance:
        padded = text + _PADDING
        ids, ends = np.empty(len(padded), np.int32), np.empty(_CHUNK_BYTES, np.int64)
        missed = np.empty((len(padded) // 2, 3), np.int64)
        data = np.frombuffer(padded, np.uint8)
        found, misses = _glance(data, len(text) + 1, self._slots, ends, ids, missed)
        # Copies, so that a glance that waits its turn does not hold the spare room.
        return Glance(self, padded, ids[:found].copy(), missed[:misses].copy())

    def settle(self, glance: Glance) -> Ids:
        """The ids of a text that this table, or one that it replaces, has glanced at."""
        if glance.table is not self:
            glance = self.glance(glance.padded)
        data, missed = np.frombuffer(glance.padded, np.uint8), glance.missed
        self._spellings = with_room(self._spellings, self.stored_bytes + len(data))
        while len(missed):
            table = self._table_with_room()
            done, self.size = _settle(data, missed, glance.ids, table, self.size, self._max_bytes)
            missed = missed[done:]
        return glance.ids

    @property
    def stored_bytes(self) -> int:
        return int(self._starts[self.size])

    def spellings(self, first: int) -> bytes:
        """The runs from id `first` on, each followed by a newline."""
        return self._spellings[self._starts[first] : self.stored_bytes].tobytes()

    def _table_with_room(self) -> _Table:
        if 2 * self.size >= len(self._slots):
            self._slots = np.zeros((2 * len(self._slots), 2), np.uint64)
            _refill(self._slots, self._spellings, self._starts, self.size)
        self._starts = with_room(self._starts, len(self._slots) // 2 + 1)
        return _Table(self._slots, self._spellings, self._starts)


def with_room(array: NDArray[Number], size: int) -> NDArray[Number]:
    """The array, or a copy of it followed by zeros, with at least this size."""
    if size <= len(array):
        return array
    larger = np.zeros(2 * size, array.dtype)
    larger[: len(array)] = array
    return larger


@compiled
def _glance(data: Any, stop: int, slots: Any, ends: Any, ids: Any, missed: Any) -> tuple[int, int]:
    """Give the numbers of ids and of misses."""
    start = found = misses = 0
    for chunk in range(0, stop, _CHUNK_BYTES):
        runs = _find_ends(data, chunk, min(chunk + _CHUNK_BYTES, stop), ends)
        start, found, misses = _probe_once(
            data, start, ends[:runs], slots, ids, found, missed, misses
        )
    return found, misses


@compiled
def _settle(
    data: Any, missed: Any, ids: Any, table: Any, size: int, max_bytes: int
) -> tuple[int, int]:
    """Number the missed runs until the table is half full. Give how many, and its size."""
    done = 0
    while done < len(missed) and 2 * size < len(table.slots):
        place, start, length = missed[done, 0], missed[done, 1], missed[done, 2]
        word = TOO_LONG if length > max_bytes else _find_or_add(data, start, length, table, size)
        ids[place] = word
        size += word == size
        done += 1
    return done, size


@inlined
def _find_ends(data: Any, first: int, stop: int, ends: Any) -> int:
    """Note where the white space is. Each byte of it ends a run, which may be empty."""
    count = 0
    for at in range(first, stop):
        ends[np.uint64(count)] = at  # an unsigned index spares the test for a negative one
        count += _IS_SPACE[data[np.uint64(at)]]
    return count


@inlined
def _probe_once(
    data: Any, start: int, ends: Any, slots: Any, ids: Any, found: int, missed: Any, misses: int
) -> tuple[int, int, int]:
    """Number the short runs that lie in their first slot, and list the others in `missed`."""
    for end in ends:
        length = end - start
        head, tail = _short_key(data, start, length)
        slot, row = _first_slot(head, tail, slots), np.uint64(misses)
        held = slots[slot, 0], slots[slot, 1]  # read once, since another thread may be writing
        is_here = _is_key(held, head, tail) & (held[1] != 0) & (length <= _KEY_BYTES)
        missed[row, 0], missed[row, 1], missed[row, 2] = found, start, length
        misses += (length > 0) & (not is_here)
        ids[np.uint64(found)] = held[1] & _ID_BITS
        found += length > 0
        ids[np.uint64(found)] = LINE_BREAK
        found += data[np.uint64(end)] == _NEWLINE
        start = end + 1
    return start, found, misses


@inlined
def _find_or_add(data: Any, start: int, length: int, table: Any, size: int) -> int:
    slots = table.slots
    head, tail = _key(data, start, length)
    slot = _first_slot(head, tail, slots)
    while slots[slot, 1]:
        held: int = np.int64(slots[slot, 1] & _ID_BITS).item()
        if _is_key((slots[slot, 0], slots[slot, 1]), head, tail) and (
            length <= _KEY_BYTES or _spells(table, held, data, start, length)
        ):
            return held
        slot = _next_slot(slot, slots)
    slots[slot, 0], slots[slot, 1] = head, tail | np.uint64(size)
    _append(data, start, length, table, size)
    return size


@compiled
def _refill(slots: Any, spellings: Any, starts: Any, size: int) -> None:
    """In order of ids, so that the first slots go to the early runs, which are the frequent."""
    for run in range(1, size):
        head, tail = _key(spellings, starts[run], starts[run + 1] - starts[run] - 1)
        slot = _first_slot(head, tail, slots)
        while slots[slot, 1]:
            slot = _next_slot(slot, slots)
        slots[slot, 0], slots[slot, 1] = head, tail | np.uint64(run)


@inlined
def _key(data: Any, start: int, length: int) -> tuple[Any, Any]:
    """A long run's key is a hash of it. That starts with a zero byte, as no short key does."""
    if length <= _KEY_BYTES:
        return _short_key(data, start, length)
    code = _eight_bytes(data, start + length - 8)
    for at in range(start, start + length - 8, 8):
        code = _mixed(code) ^ _eight_bytes(data, at)
    return _mixed(code) << np.uint64(8), np.uint64(length) << _HALF


@inlined
def _short_key(data: Any, start: int, length: int) -> tuple[Any, Any]:
    """The run itself, padded with zeros. They stand for newlines, since a run may hold a NUL."""
    head = (_eight_bytes(data, start) ^ _NEWLINES) & _LOW_BYTES[np.uint64(min(length, 8))]
    more = np.uint64(min(max(length, 8), _KEY_BYTES) - 8)
    return head, ((_eight_bytes(data, start + 8) ^ _NEWLINES) & _LOW_BYTES[more]) << _HALF


@inlined
def _eight_bytes(data: Any, start: int) -> Any:
    """The compiler makes one load of this."""
    number = np.uint64(0)
    for byte in range(8):
        number |= np.uint64(data[np.uint64(start + byte)]) << np.uint64(8 * byte)
    return number


@inlined
def _mixed(code: Any) -> Any:
    return (code ^ (code >> _HALF)) * _GOLDEN


@inlined
def _first_slot(head: Any, tail: Any, slots: Any) -> Any:
    return ((_mixed(head * _ODD + tail) >> _HALF) * np.uint64(len(slots))) >> _HALF


@inlined
def _next_slot(slot: Any, slots: Any) -> Any:
    return (slot + np.uint64(1)) & np.uint64(len(slots) - 1)


@inlined
def _is_key(slot: Any, head: Any, tail: Any) -> Any:
    return (slot[0] == head) & (slot[1] & ~_ID_BITS == tail)


@inlined
def _spells(table: Any, run: int, data: Any, start: int, length: int) -> bool:
    """Whether this run of the table is the same as a long one of the data."""
    held = table.starts[run]
    if table.starts[run + 1] - held != length + 1:
        return False
    difference = np.uint64(0)
    for offset in range(0, length, 8):
        at = min(offset, length - 8)
        difference |= _eight_bytes(table.spellings, held + at) ^ _eight_bytes(data, start + at)
    return not difference


@inlined
def _append(data: Any, start: int, length: int, table: Any, run: int) -> None:
    first = table.starts[run]
    for offset in range(length):
        table.spellings[first + offset] = data[start + offset]
    table.spellings[first + length] = _NEWLINE
    table.starts[run + 1] = first + length + 1
