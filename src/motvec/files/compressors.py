"""The standard library's zstd or its backport, and a zlib that is twice as fast as Python's."""

import sys
from typing import cast

from zlib_ng import zlib_ng as zlib

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["ZlibError", "zlib", "zstd"]

ZlibError = cast(type[Exception], zlib.error)  # its stubs call it an instance
