"""Files from the web, and the cache that keeps them. Start with `local.local_copy`.

`motvec.load` imports this module and `catalogue`, so both use the standard library alone.
"""

import os
import sys
from pathlib import Path

from motvec.files.paths import user_path


def cache_folder() -> Path:
    """MOTVEC_CACHE, or else the system's place for a user's caches. It may not exist yet."""
    if chosen := os.environ.get("MOTVEC_CACHE"):
        return user_path(chosen)
    usual = {"win32": "~/AppData/Local", "darwin": "~/Library/Caches"}.get(sys.platform, "~/.cache")
    variable = "LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME"
    return user_path(os.environ.get(variable) or usual) / "motvec"


def model_path(name: str) -> Path:
    """The path of a downloaded model, which is a folder or a pack."""
    return cache_folder() / "models" / name
