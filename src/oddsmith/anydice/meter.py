"""Holds a program to its time. What a loop will cost cannot be foreseen, so the clock replaces counting steps."""

from collections.abc import Callable
from time import monotonic

from oddsmith.errors import LimitError
from oddsmith.limits import Budget, Limits, exceeded

_SECONDS_BETWEEN_CHECKS = 0.05
_MOST_STEPS_A_SECOND = 4e6  # Estimates are rough, so a job is refused unstarted only if it is far too long.


class Meter(Budget):
    """Hot loops call `check` once `due` has passed. It also runs the `watchers`."""

    __slots__ = ("deadline", "due", "watchers")

    def __init__(self, limits: Limits):
        super().__init__(limits)
        self.due = monotonic()
        self.deadline = self.due + min(limits.seconds, 10**9)
        self.watchers: list[Callable[[], None]] = []

    def expect(self, steps: float) -> None:
        if steps > self.limits.seconds * _MOST_STEPS_A_SECOND:
            raise self._too_long()

    def spend(self, steps: float) -> None:
        self.expect(steps)
        if monotonic() > self.due:
            self.check()

    def check(self) -> None:
        if monotonic() > self.deadline:
            raise self._too_long()
        for watcher in self.watchers:
            watcher()
        self.due = min(monotonic() + _SECONDS_BETWEEN_CHECKS, self.deadline)

    def stop(self) -> None:
        """Ends the work at its next check, in whichever thread it is."""
        self.due = self.deadline = 0

    def _too_long(self) -> LimitError:
        return exceeded(self.limits, "seconds")
