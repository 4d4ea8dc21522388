"""How the package's loops are compiled: once for each machine, and to run without the GIL.

Compiled code allocates nothing and counts no references (`_nrt=False`): counting them is an
atomic write, on which threads that share an array would queue.
"""

import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from numba import njit
from xxhash import xxh32_hexdigest

Function = TypeVar("Function", bound=Callable[..., object])

_OPTIONS = {"error_model": "numpy", "_nrt": False}
_EDITION = xxh32_hexdigest(
    b"".join(map(Path.read_bytes, sorted(Path(__file__).parents[1].rglob("*.py"))))
)

log = logging.getLogger(__name__)


def compiled(function: Function) -> Function:
    """A loop that Python calls."""
    # Numba's cache watches only the function's own file, and would outlive an upgrade of the steps
    # and constants that it takes from others. The name is part of the cache's key.
    function.__qualname__ += f"_{_EDITION}"
    try:
        return cast(Function, njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:
        _warn_of_no_cache()
        return cast(Function, njit(nogil=True, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A step of such a loop."""
    return cast(Function, njit(forceinline=True, **_OPTIONS)(function))


@cache
def _warn_of_no_cache() -> None:
    log.warning("Every run will compile the kernel. Set NUMBA_CACHE_DIR to a writable folder.")
