import pytest

from motvec import progress
from motvec.cli import status


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((36_000_000, 144_000_000, "words", 30), "25%, 1.2M words/s, 0:01:30 left"),
        ((5000, 10_000, "B", 2), "50%, 2.5 kB/s, 0:00:02 left"),
        ((2, 8, "networks", 80), "25%, 1.5 networks/min, 0:04:00 left"),
        ((1, 2, "networks", 900), "50%, 4.0 networks/h, 0:15:00 left"),
        ((0, 10, "folds", 2), "starting"),
    ],
)
def test_pace(arguments, expected):
    assert status.pace(*arguments) == expected


def test_without_a_terminal_progress_is_an_occasional_line(capsys, monkeypatch):
    clock = iter([0, 4, 12, 13])
    with monkeypatch.context() as patch:
        patch.setattr(status.time, "monotonic", lambda: next(clock))
        with status.reporting(), progress.task("Training", 120, "words") as advance:
            for amount in (20, 40, 5):
                advance(amount)
    assert capsys.readouterr().err == "Training: 50%, 5.0 words/s, 0:00:12 left\n"
