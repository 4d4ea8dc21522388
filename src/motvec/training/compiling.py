"""How the package's loops are compiled: once for each machine, and to run without the GIL.

Compiled code allocates nothing and counts no references (`_nrt=False`): counting them is an
atomic write, on which threads that share an array would queue.
"""

from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """A loop that Python calls."""
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function))


def inlined(function: Function) -> Function:
    """A step of such a loop."""
    return cast(Function, njit(forceinline=True, error_model="numpy", _nrt=False)(function))
