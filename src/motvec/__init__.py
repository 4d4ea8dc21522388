"""French text and web archives to word vectors that are trained, scored and ready to query.

`__init__.pyi` lists the public names. Each is imported when it is first used, so that querying a
model needs NumPy alone.
"""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

from motvec import extras

_STUB = Path(__file__).with_suffix(".pyi").read_text("utf-8")
_MODULES = {name: module for module, name in re.findall(r"from (\S+) import (\w+)", _STUB)}

__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'motvec' has no attribute {name!r}")
    with extras.dependencies(f"motvec.{name}"):
        return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
