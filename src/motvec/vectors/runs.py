"""Number the runs of characters between spaces, with NumPy: a dict sees each about once."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

_SLOT_BITS = 18
_KEY_BYTES = 15  # of a run; the sixteenth byte of a key is its length
_MASKS = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
_SHORT_TEXT = 4000  # bytes, under which the dict alone is quicker


class RunNumbers:
    """A dict behind a direct-mapped cache, whose keys are the very bytes of the short runs."""

    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = {}

    @cached_property
    def _slots(self) -> NDArray[np.uint64]:
        """The two halves of each one's key, and its number."""
        return np.zeros((3, 1 << _SLOT_BITS), np.uint64)

    def __len__(self) -> int:
        return len(self._numbers)

    def number(self, text: str) -> tuple[NDArray[np.intp], list[str]]:
        """The number of each run, and the runs that are new, in the order of their numbers."""
        data, new = text.encode(errors="surrogatepass"), list[bytes]()
        is_short = len(data) < _SHORT_TEXT
        numbers = self._look_up(data.split(b" "), new) if is_short else self._cache(data, new)
        return numbers, [run.decode(errors="surrogatepass") for run in new]

    def _look_up(self, runs: list[bytes], new: list[bytes]) -> NDArray[np.intp]:
        numbers = self._numbers
        unknown = [run for run in dict.fromkeys(runs) if run not in numbers]
        numbers.update(zip(unknown, range(len(numbers), len(numbers) + len(unknown)), strict=True))
        new += unknown
        return np.fromiter(map(numbers.__getitem__, runs), np.intp, len(runs))

    def _cache(self, data: bytes, new: list[bytes]) -> NDArray[np.intp]:
        lows, highs, cached = self._slots[0], self._slots[1], self._slots[2].view(np.intp)
        stops = np.flatnonzero(np.frombuffer(data + b" ", np.uint8) == ord(" "))
        starts = np.concatenate([[0], stops[:-1] + 1])
        low, high = _keys(data, starts, stops - starts)
        slots = ((low * _MIXERS[0] + high) * _MIXERS[1] >> np.uint64(64 - _SLOT_BITS)).view(np.intp)

        def from_dict(places: NDArray[np.intp]) -> NDArray[np.intp]:
            spans = map(slice, starts[places].tolist(), stops[places].tolist())
            return self._look_up(list(map(data.__getitem__, spans)), new)

        numbers: NDArray[np.intp] = cached[slots]
        is_long = stops - starts > _KEY_BYTES
        missed = np.flatnonzero((lows[slots] != low) | (highs[slots] != high) | is_long)
        taken, first, slot_of = np.unique(slots[missed], return_index=True, return_inverse=True)
        owners = missed[first]
        cached[taken] = from_dict(owners)
        lows[taken], highs[taken] = low[owners], high[owners]
        numbers[missed], owners = cached[slots[missed]], owners[slot_of]
        rest = missed[
            (low[owners] != low[missed]) | (high[owners] != high[missed]) | is_long[missed]
        ]
        numbers[rest] = from_dict(rest)
        return numbers


def _keys(
    data: bytes, starts: NDArray[np.intp], lengths: NDArray[np.intp]
) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """Each run's first bytes and its length, as two numbers. The second is never 0."""
    eights = np.ndarray((len(data) + 9,), "<u8", data + bytes(16), strides=(1,))
    lengths = np.minimum(lengths, _KEY_BYTES + 1)
    low = eights[starts] & _MASKS[np.minimum(lengths, 8)]
    high = eights[starts + 8] & _MASKS[np.clip(lengths - 8, 0, 7)]
    return low, high | (lengths + 1).astype(np.uint64) << np.uint64(56)
