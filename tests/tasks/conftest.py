import json

import pytest

import motvec
from motvec.cli.app import main


@pytest.fixture(scope="session")
def fr():
    return motvec.load("fr")


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, and gives its JSON, its text, or else its error."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as end:
            main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert end.value.code == status, err
        return err if status else json.loads(out) if "--json" in arguments else out

    return run
