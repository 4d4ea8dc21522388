import re
from pathlib import Path

import pytest

import motvec


def test_the_public_names_are_those_of_the_api_page():
    page = (Path(__file__).parents[1] / "docs" / "python.md").read_text("utf-8")
    documented = set(re.findall(r"^\| `(\w+)", page, re.MULTILINE))
    assert documented == set(motvec.__all__) - {"__version__"}
    assert all(getattr(motvec, name).__name__ == name for name in documented)


def test_other_names_are_not_found():
    with pytest.raises(AttributeError, match="no attribute 'trian'"):
        _ = motvec.trian
