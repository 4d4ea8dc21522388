from motvec import progress
from motvec.cli import status


def test_without_a_terminal_progress_is_an_occasional_line(capsys, monkeypatch):
    clock = iter([0, 4, 12, 13])
    with monkeypatch.context() as patch:
        patch.setattr(status.time, "monotonic", lambda: next(clock))
        with status.reporting(), progress.task("Training", 120, "words") as advance:
            for amount in (20, 40, 5):
                advance(amount)
    [line] = capsys.readouterr().err.splitlines()
    assert all(part in line for part in ("Training", "50%", "60/120", "5.00 words/s"))
