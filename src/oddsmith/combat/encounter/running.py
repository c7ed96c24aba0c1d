"""Runs trials in chunks on threads. Tallies are whole numbers, so no result depends on who ran which chunk."""

import math
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple

from oddsmith.combat.encounter.kernel.layout import MOST_COMBATANTS
from oddsmith.combat.encounter.model import Encounter, headcount
from oddsmith.combat.encounter.packing import Packed
from oddsmith.combat.encounter.repertoire import most_draws
from oddsmith.combat.encounter.tactics import Tactics
from oddsmith.errors import OddsmithError, missing_extra
from oddsmith.limits import check
from oddsmith.numeric import whole

if TYPE_CHECKING:
    from oddsmith.combat.encounter.kernel.compiled import Kernel

Progress = Callable[[float], None]

_CREATURES_IN_A_CHUNK = 5_000
_QUICK_CHUNK = 0.05  # Seconds.
_DRAWS_IN_A_STEP = 400
_MOST_JOBS = 256


class Tallied(NamedTuple):
    #: For its names and indexes.
    packed: Packed
    trials: int
    #: Each tally's total, and its sum of squares.
    sums: list[tuple[int, int]]


def no_progress(share: float) -> None:
    """For callers who do not want to know."""


def load_kernel() -> "Kernel":
    """The first call on a machine compiles it."""
    try:
        from oddsmith.combat.encounter.kernel.compiled import compiled_kernel
    except ImportError:
        raise missing_extra("Encounters need", "encounter") from None
    return compiled_kernel()


def job_count(jobs: int | None) -> int:
    """By default, one for each core that this process may use."""
    if jobs is not None:
        return min(whole(jobs, "jobs", 1), _MOST_JOBS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_run(encounter: Encounter, trials: int, seed: int, runs: int = 1) -> None:
    whole(seed, "The seed")
    check(encounter.limits, "samples", whole(trials, "trials", 1) * runs)
    if not encounter.monsters:
        raise OddsmithError(
            "There are no monsters.", hint='Name them, as in monsters = "6 goblins" or with --monsters.'
        )
    if encounter.size > MOST_COMBATANTS:
        raise OddsmithError(f"An encounter holds {MOST_COMBATANTS} creatures at most, and this has {encounter.size:,}.")
    # Nothing can stop a trial once it has begun, so the longest that one could be is held to the limit.
    party, monsters = headcount(encounter.party), headcount(encounter.monsters)
    draws = sum(n * most_draws(creature, monsters) * len(encounter.fights) for creature, n in encounter.party)
    draws += sum(n * most_draws(creature, party) for creature, n in encounter.monsters)
    check(encounter.limits, "work", draws * encounter.round_limit / _DRAWS_IN_A_STEP)


def run(
    encounter: Encounter, tactics: tuple[Tactics, Tactics], trials: int, seed: int, jobs: int | None, progress: Progress
) -> Tallied:
    """`progress` is called on this thread, and can stop the run by raising."""
    packed = Packed(encounter, tactics, seed)
    kernel, largest = load_kernel(), _CREATURES_IN_A_CHUNK // encounter.size
    lock, stop = threading.Lock(), threading.Event()
    sums, begun, done = packed.harvest(), 0, 0

    def work(own: Packed, report: Progress) -> None:
        nonlocal sums, begun, done
        size = 1
        while not stop.is_set():
            with lock:
                first, end = begun, min(begun + size, trials)
                begun = end
            if first == end:
                return
            started = time.monotonic()
            kernel(own.battles, first, end)
            # Chunks grow while they are quick, so that slow fights too report progress and can be interrupted.
            size = min(4 * size, largest) if time.monotonic() - started < _QUICK_CHUNK else size
            with lock:
                sums = [(a + c, b + d) for (a, b), (c, d) in zip(sums, own.harvest(), strict=True)]
                done += end - first
            report(done / trials)

    helpers = min(job_count(jobs), math.ceil(trials / largest)) - 1
    with ThreadPoolExecutor(max(1, helpers)) as pool:
        try:
            others = [pool.submit(lambda: work(Packed(encounter, tactics, seed), no_progress)) for _ in range(helpers)]
            work(packed, progress)
            for other in others:
                other.result()
        finally:
            stop.set()
    return Tallied(packed, trials, sums)
