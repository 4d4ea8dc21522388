"""Progress and notes on standard error: bars on a terminal, and occasional lines elsewhere."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from motvec import progress
from motvec.cli.output import harmless

LINE_SECONDS = 10.0


def tell(text: str) -> None:
    sys.stderr.write(f"{harmless(text)}\n")  # looked up each time: a bar puts its own in place
    sys.stderr.flush()


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        tell(prefix + record.getMessage())


@contextmanager
def reporting() -> Iterator[None]:
    """Show what the library logs, and how far its tasks are."""
    log, notes = logging.getLogger("motvec"), _Notes()
    log.setLevel(logging.INFO)
    log.addHandler(notes)
    try:
        with progress.shown_by(_bar if sys.stderr.isatty() else _lines):
            yield
    finally:
        log.removeHandler(notes)


def pace(done: int, total: int, unit: str, seconds: float) -> str:
    """Such as `25%, 1.2M words/s, 0:01:30 left`, or the rate alone if the total is not known."""
    if not (done and seconds):
        return "starting"
    rate, period = done / seconds, "s"
    for longer in ("min", "h"):
        if rate < 1:
            rate, period = 60 * rate, longer
    scale, prefix = (1e6, "M") if rate >= 1e6 else (1e3, "k") if rate >= 1e3 else (1, "")
    amount = f" {prefix}B" if unit == "B" else f"{prefix} {unit}"
    speed = f"{rate / scale:.1f}{amount}/{period}"
    if not total:
        return speed
    share = min(1, done / total)
    return f"{share:.0%}, {speed}, {timedelta(seconds=round(seconds / share - seconds))} left"


def _text(title: progress.Title) -> str:
    return harmless(title() if callable(title) else title)


@contextmanager
def _lines(title: progress.Title, total: int, unit: str) -> Iterator[progress.Advance]:
    start = last = time.monotonic()
    done = 0

    def advance(amount: int) -> None:
        nonlocal done, last
        done += amount
        if (now := time.monotonic()) - last >= LINE_SECONDS:
            tell(f"{_text(title)}: {pace(done, total, unit, now - start)}")
            last = now

    yield advance


@contextmanager
def _bar(title: progress.Title, total: int, unit: str) -> Iterator[progress.Advance]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    start, done = time.monotonic(), 0
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[pace]}", markup=False),
    )
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bars:
        task = bars.add_task(_text(title), total=total or None, pace="starting")

        def advance(amount: int) -> None:
            nonlocal done
            done += amount
            speed = pace(done, total, unit, time.monotonic() - start)
            bars.update(task, completed=done, description=_text(title), pace=speed)

        yield advance
