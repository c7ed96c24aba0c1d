"""Progress of a long solve, on standard error."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_PATIENCE = 1.0  # Seconds before anything is shown.
_REDRAW, _NEW_LINE = 0.1, 5.0  # Seconds between updates: at a terminal, and in a log.


@contextmanager
def progress_shown(label: str = "Solving") -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share that is done. At a terminal the line is wiped afterwards."""
    at_terminal = sys.stderr.isatty()
    due, shown = time.monotonic() + _PATIENCE, False

    def show(share: float) -> None:
        nonlocal due, shown
        if (now := time.monotonic()) >= due:
            due, shown = now + (_REDRAW if at_terminal else _NEW_LINE), True
            print(f"{label}: {share:4.0%}", end="\r" if at_terminal else "\n", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown and at_terminal:
            print(" " * len(f"{label}: 100%"), end="\r", file=sys.stderr, flush=True)


@contextmanager
def waiting_shown(label: str, patience: float) -> Iterator[None]:
    """Counts the seconds of a step that cannot tell how far along it is, once it has taken `patience` of them."""
    at_terminal = sys.stderr.isatty()
    done, start = threading.Event(), time.monotonic()

    def count() -> None:
        pause, line = patience, ""
        while not done.wait(pause):
            pause, line = _PATIENCE if at_terminal else _NEW_LINE, f"{label}: {time.monotonic() - start:.0f} s"
            print(line, end="\r" if at_terminal else "\n", file=sys.stderr, flush=True)
        if line and at_terminal:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)

    counter = threading.Thread(target=count)
    counter.start()
    try:
        yield
    finally:
        done.set()
        counter.join()
