"""Progress and notes on standard error: bars on a terminal, and occasional lines elsewhere."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from motvec import progress
from motvec.cli.output import harmless

LINE_SECONDS = 10.0


def tell(text: str) -> None:
    erase_bar = "\r\x1b[K" if sys.stderr.isatty() else ""  # its next update draws it again
    print(erase_bar + harmless(text), file=sys.stderr, flush=True)  # noqa: T201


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
        with progress.shown_by(_display):
            yield
    finally:
        log.removeHandler(notes)


@contextmanager
def _display(title: progress.Title, total: int, unit: str) -> Iterator[progress.Advance]:
    from tqdm import tqdm  # slow to import, and a query shows no progress

    def text() -> str:
        return harmless(title() if callable(title) else title)

    unit, told = unit if unit == "B" else f" {unit}", time.monotonic()
    scaled = not 0 < total < 10_000
    with tqdm(
        desc=text(), total=total, unit=unit, unit_scale=scaled, leave=False, disable=None
    ) as bar:
        start, done, lock = told, 0, threading.Lock()

        def advance(amount: int) -> None:
            nonlocal done, told
            with lock:
                bar.set_description_str(text(), refresh=False)
                bar.update(amount)
                done += amount
                if bar.disable and (now := time.monotonic()) - told >= LINE_SECONDS:
                    told = now
                    tell(tqdm.format_meter(done, total, now - start, 0, text(), True, unit, scaled))

        yield advance
