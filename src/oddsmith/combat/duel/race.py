"""A d20 duel in floating point.

Nothing that one fighter does changes the other's turn, so the fight is a race between two one-sided
fights. That needs no grid, and so it also holds where regeneration makes damage go down.
"""

from collections.abc import Sequence
from itertools import chain, islice, pairwise, repeat

import numpy as np

from oddsmith.combat.attack.long_fight import NEGLIGIBLE, beats
from oddsmith.combat.attack.rounds import Rounds
from oddsmith.combat.duel.exchange_length import MOST_EXCHANGES
from oddsmith.combat.duel.grid import Result
from oddsmith.limits import DEFAULT_TOLERANCE


class Race:
    """One pass serves both openings. It keeps only each round's chances, since a long fight has many rounds."""

    def __init__(self, sides: Sequence[Rounds], hp: tuple[int, int]):
        wins = [[np.zeros(each) for each in hp] for _ in (0, 1)]
        lengths, alive, self._draw = [0.0, 0.0], 1.0, 0.0
        #: For each round and side: the chance that its turn drops the foe, and that it does not.
        self._rounds: list[list[tuple[float, float]]] = []
        turns = [pairwise(beats(rounds, hp[1 - side])) for side, rounds in enumerate(sides)]
        for pairs in zip(*turns, strict=True):
            (one, _), (other, _) = pairs
            self._rounds.append([(beat.drops, beat.survives) for beat in (one, other)])
            ending, steady = one.drops + one.survives * other.drops, one.steady and other.steady
            if steady and not ending:
                self._draw = alive
                break
            times = alive / ending if steady else alive
            for opening in (0, 1):
                (first, first_next), (second, _) = pairs[opening], pairs[1 - opening]
                # A winner carries the damage that it would have started its foe's next turn with.
                wins[opening][opening] += times * first.drops * second.taken
                wins[opening][1 - opening] += times * first.survives * second.drops * first_next.taken
                lengths[opening] += times * (1 + first.survives)
            alive *= one.survives * other.survives
            if steady or alive <= NEGLIGIBLE * ending:
                break
        self.results = [
            Result((first.tolist(), second.tolist()), self._draw, length)
            for (first, second), length in zip(wins, lengths, strict=True)
        ]

    def lengths(self, opening: int) -> tuple[dict[int, float], float]:
        """The chance of ending on each turn, and of going on after the last of them."""
        ends: dict[int, float] = {}
        alive = 1.0
        steady_rounds = () if self._draw else repeat(self._rounds[-1])
        for chances in islice(chain(self._rounds, steady_rounds), MOST_EXCHANGES // 2):
            for drops, survives in (chances[opening], chances[1 - opening]):
                ends[len(ends) + 1] = alive * drops
                alive *= survives
            if alive < DEFAULT_TOLERANCE:
                break
        return ends, alive
