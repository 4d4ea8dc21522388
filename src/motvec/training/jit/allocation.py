"""Weight matrices, aligned and padded for SIMD."""

import mmap
from contextlib import suppress

import numpy as np

from motvec.errors import MotvecError
from motvec.training.jit.simd import LANES
from motvec.vectors.arrays import Floats


def row_bytes(dim: int) -> int:
    return 4 * LANES * -(-dim // LANES)


def allocate(rows: int, dim: int) -> Floats:
    """Zeros, in rows that start on cache lines."""
    try:
        memory = mmap.mmap(-1, max(1, rows) * row_bytes(dim), access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MotvecError(
            f"This machine does not give the {rows * row_bytes(dim) / 1e9:.1f} GB that {rows:,} "
            f"rows of {dim} dimensions need. Raise --min-count, or lower --dim."
        ) from error
    # Rows are visited at random, and with small pages nearly every visit misses the TLB.
    with suppress(AttributeError, OSError):  # Linux only
        memory.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(memory, np.float32).reshape(max(1, rows), -1)[:rows]
