"""The logistic loss of a score, and its gradient, from a table."""

from typing import Any

import numpy as np

from motvec.training.compiling import inlined

# As in gensim, a score beyond this teaches nothing, which also keeps a run of one repeated word
# from blowing up its vector.
LIMIT = np.float32(6)

_STEPS = 1024
_PER_UNIT = np.float32(_STEPS / (2 * LIMIT))
_MARGINS = (np.arange(_STEPS + 1) + 0.5) / _PER_UNIT - LIMIT
_TABLE = np.column_stack([np.logaddexp(0, -_MARGINS), 1 / (1 + np.exp(_MARGINS))]).astype("f4")
_ZERO = np.float32(0)


@inlined
def loss_and_slope(margin: Any) -> tuple[Any, Any]:
    """-log σ(margin), and 1 - σ(margin). A margin that is NaN gives a loss that is."""
    if abs(margin) < LIMIT:
        step = np.uint32((margin + LIMIT) * _PER_UNIT)
        return _TABLE[step, 0], _TABLE[step, 1]
    return (_ZERO if margin > _ZERO else -margin), _ZERO
