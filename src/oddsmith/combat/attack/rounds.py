"""Whole rounds, built attack by attack. Equal states merge after each attack, so the work grows gently."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from oddsmith.combat.attack import rule
from oddsmith.combat.attack.rule import State
from oddsmith.combat.attack.strategy import Step, Strategy
from oddsmith.core.chain import long_run_shares
from oddsmith.core.series import Ratio, Series, add_to, product

_ZERO = Ratio(0)
_BITS_WORTH_FORESEEING = 1_000_000


class Ending(NamedTuple):
    """What a round hands on: the next one's first state, and what the target regains before it."""

    state: State
    regained: int


class Average(NamedTuple):
    """A round from one state: its mean damage, and the chance of each state that the next starts in."""

    mean: Ratio
    moves: dict[State, Ratio]


class Rounds:
    """`rounds` is always the rounds left to plan for, as in `Strategy`."""

    def __init__(self, strategy: Strategy):
        self.strategy = strategy
        self.turn = strategy.turn
        self.budget = strategy.blows.budget
        self.start = rule.first_state(self.turn)
        self.average = cache(self._average)
        self.damage = cache(self._damage)

    def walk(self, start: State, rounds: int) -> Iterator[tuple[State, Ratio, Step]]:
        """Each step of a round, in order, with the state that it leaves and the chance of taking it."""
        layer = {start: Ratio(1)}
        while layer:
            later: dict[State, Ratio] = {}
            for state, reach in layer.items():
                steps = self.strategy.steps(state, rounds)
                self.budget.spend(4 * len(steps))
                for step in steps:
                    chance = reach * step.chance
                    yield state, chance, step
                    if not step.state.is_over:
                        later[step.state] = later.get(step.state, _ZERO) + chance
            layer = later

    def _average(self, start: State, rounds: int) -> Average:
        mean, ends = _ZERO, dict[State, Ratio]()
        for _, chance, step in self.walk(start, rounds):
            mean += chance * step.damage.mean
            if step.state.is_over:
                ends[step.state] = ends.get(step.state, _ZERO) + chance
        moves: dict[State, Ratio] = {}
        for end, chance in ends.items():
            later = rule.next_turn(self.turn, end)
            moves[later] = moves.get(later, _ZERO) + chance
        return Average(mean, moves)

    def _damage(self, start: State, rounds: int) -> dict[Ending, Series]:
        """The joint distribution of a round's damage and its ending."""
        endings: dict[Ending, Series] = {}
        layer, foreseen = {start: Series([1])}, False
        while layer:
            if not foreseen and any(
                s.length() * s.denom().bit_length() > _BITS_WORTH_FORESEEING for s in layer.values()
            ):
                self._foresee(start, rounds)
                foreseen = True
            later: dict[State, Series] = {}
            for state, so_far in layer.items():
                if state.is_over:
                    add_to(
                        endings, Ending(rule.next_turn(self.turn, state), rule.regeneration(self.turn, state)), so_far
                    )
                    continue
                ways: dict[State, Series] = {}
                for step in self.strategy.steps(state, rounds):
                    add_to(ways, step.state, step.damage.series * step.chance)
                for next_state, damage in ways.items():
                    add_to(later, next_state, product(so_far, damage, self.budget))
            layer = later
        return endings

    def _foresee(self, start: State, rounds: int) -> None:
        """Refuses a round whose damage would be too large, before most of it is built."""
        sizes = {start: (1, 0)}
        for state, _, step in self.walk(start, rounds):
            (length, bits), series = sizes[state], step.damage.series
            size = length + series.length() - 1, bits + series.denom().bit_length()
            sizes[step.state] = max(size, sizes.get(step.state, size))
            self.budget.reserve(*size)

    def starts(self) -> Iterator[tuple[dict[State, Ratio], int]]:
        """For each round without end: the chance of each state that it starts in, and the rounds left to plan for."""
        chances, number = {self.start: Ratio(1)}, 1
        while True:
            yield chances, (rounds := self.strategy.rounds_left(number))
            later: dict[State, Ratio] = {}
            for state, chance in chances.items():
                for next_state, move in self.average(state, rounds).moves.items():
                    self.budget.spend(2 + chance.q.bit_length() / 100)
                    later[next_state] = later.get(next_state, _ZERO) + chance * move
            chances, number = later, number + 1

    def means(self) -> Iterator[Ratio]:
        """Of each round without end, against a target that never drops."""
        for chances, rounds in self.starts():
            yield sum((chance * self.average(state, rounds).mean for state, chance in chances.items()), _ZERO)

    def long_run_mean(self) -> Ratio:
        start = next(chances for chances, rounds in self.starts() if rounds == 1)
        moves = {}
        for state in self.reachable(list(start)):
            row = self.average(state, 1).moves
            total = sum(row.values(), _ZERO)  # Short of 1 only by what explosions cut off.
            moves[state] = {later: chance / total for later, chance in row.items()}
        shares = long_run_shares(start, moves, self.budget)
        return sum((share * self.average(state, 1).mean for state, share in shares.items()), _ZERO)

    def reachable(self, starts: list[State]) -> list[State]:
        """These, and every state that a round can start in once each is played for its own mean."""
        found = list(starts)
        seen = set(found)
        for state in found:
            fresh = [later for later in self.average(state, 1).moves if later not in seen]
            seen.update(fresh)
            found += fresh
        return found

    def total(self, rounds: int) -> Series:
        """The damage of the first so many rounds together."""
        totals = {self.start: Series([1])}
        for number in range(1, rounds + 1):
            later: dict[State, Series] = {}
            for state, so_far in totals.items():
                for ending, damage in self.damage(state, self.strategy.rounds_left(number)).items():
                    add_to(later, ending.state, product(so_far, damage, self.budget))
            totals = later
        return sum(totals.values(), Series())
