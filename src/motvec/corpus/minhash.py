"""MinHash (Broder, 1997): two signatures agree in the share of shingles that their texts share."""

import numpy as np
from numpy.typing import NDArray

from motvec.corpus.word_scan import mixed

HASHES = 128
BANDS = 32  # of 4 hashes; at the threshold, 999 pairs in 1,000 agree in a whole band
THRESHOLD = 2 / 3  # the Jaccard index of two texts of one length with 80% of shingles in common
LEAST_SHINGLES = 20  # in a shorter text, the one word that differs may be what it says

Signatures = NDArray[np.uint16]  # (..., HASHES)

# Shingles are hashes already, so an odd multiplier each is enough to put them in unrelated orders.
_SEEDS = mixed(mixed(np.arange(1, HASHES + 1, dtype=np.uint64)))
_MULTIPLIERS = (_SEEDS >> np.uint64(32)).astype(np.uint32)[:, None] | np.uint32(1)
_STEP = 1024  # shingles at a time, to stay in the processor's cache


def signature(shingles: NDArray[np.uint32]) -> Signatures:
    least = np.full(HASHES, 2**32 - 1, np.uint32)
    for start in range(0, len(shingles), _STEP):
        np.minimum(least, (_MULTIPLIERS * shingles[start : start + _STEP]).min(axis=1), out=least)
    return least.astype("<u2")  # 16 bits agree by chance too seldom to matter


def band_keys(signatures: Signatures) -> NDArray[np.uint64]:
    """(documents, BANDS). Documents with a key in common are worth comparing."""
    return mixed(np.ascontiguousarray(signatures).view("<u8") ^ _SEEDS[:BANDS])


def are_alike(some: Signatures, others: Signatures) -> NDArray[np.bool_]:
    return np.asarray((some == others).sum(axis=-1) >= THRESHOLD * HASHES)
