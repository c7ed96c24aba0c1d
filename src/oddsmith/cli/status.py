"""A line on standard error that says how long work is going."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_PATIENCE = 1.0  # Seconds before anything is shown.
_REDRAW, _NEW_LINE = 0.1, 5.0  # Seconds between updates: at a terminal, and in a log.


@contextmanager
def status_shown() -> Iterator[Callable[[str], None]]:
    """Gives a function to call with the line, as often as is handy. At a terminal the line is wiped afterwards."""
    at_terminal, room = sys.stderr.isatty(), shutil.get_terminal_size().columns - 1
    due, widest = time.monotonic() + _PATIENCE, 0

    def show(line: str) -> None:
        nonlocal due, widest
        if (now := time.monotonic()) < due:
            return
        due = now + (_REDRAW if at_terminal else _NEW_LINE)
        if at_terminal:
            line = line[:room].ljust(widest)
            widest = len(line)
        print(line, end="\r" if at_terminal else "\n", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if widest:
            print(" " * widest, end="\r", file=sys.stderr, flush=True)
