"""Random numbers for compiled code, from a state that stays in a register."""

from typing import Any

import numpy as np

from motvec.training.jit.compiling import inlined

_HALF = np.uint64(32)


@inlined
def next_bits(state: Any) -> tuple[Any, Any]:
    """The next state and 64 random bits, by SplitMix64."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state, bits ^ (bits >> np.uint64(31))


@inlined
def below(limit: int, bits: Any) -> Any:
    """A random integer in range(limit), from the high 32 bits."""
    return np.int64(((bits >> _HALF) * np.uint64(limit)) >> _HALF)
