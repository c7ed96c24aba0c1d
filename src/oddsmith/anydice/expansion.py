"""Runs a function's body once for each combination of its expanding arguments, and mixes the results."""

import math
from collections.abc import Callable, Iterable, Sequence
from time import monotonic
from typing import NamedTuple

from oddsmith.anydice import quirks
from oddsmith.anydice.operators import Operators
from oddsmith.anydice.values import EMPTY, HOLLOW, Dice, Value
from oddsmith.anydice.weights import Mixture
from oddsmith.anydice.wheels import Wheel

_MOST_LISTED = 1_000_000  # Dice in all the rolls of a wheel that is kept as a list.


class _Position(NamedTuple):
    name: str
    values: Iterable[tuple[Value, int]]
    #: An expanding `:s` parameter that the body overwrites is not bound again until its wheel restarts.
    sticks: bool = False


class Expansion:
    """The leftmost parameter turns fastest, and a parameter is bound only when its own wheel moves, as on the site."""

    def __init__(self, operators: Operators, body: Callable[[], Value | None], at: int):
        self.operators = operators
        self.machine = operators.machine
        self.body = body
        self.at = at
        self.mixture = Mixture(operators.weights)
        self.dropped = 0

    def result(self, arguments: Sequence[Wheel | tuple[str, Value]], assigned: Iterable[str] = ()) -> Dice:
        """A plain argument, with its name, is a wheel of one position."""
        wheels = [each for each in arguments if isinstance(each, Wheel)]
        self.machine.meter.expect(math.prod(wheel.size() for wheel in wheels))
        self.machine.meter.reserve(1, sum(wheel.dice * wheel.die.denominator.bit_length() for wheel in wheels))
        positions = []
        for each in arguments:
            if isinstance(each, Wheel):
                listed = each is not wheels[-1] and each.size() * each.dice <= _MOST_LISTED
                sticks = each.of_rolls and each.name in assigned
                positions.append(_Position(each.name, list(each) if listed else each, sticks))
            elif each[0] in assigned:
                positions.append(_Position(each[0], [(each[1], 1)]))
        self._turn(positions, 1)

        total = math.prod(wheel.die.denominator**wheel.dice for wheel in wheels)
        if self.dropped == total:
            return EMPTY
        rounded = any(wheel.rounded for wheel in wheels)
        self.machine.weights.magnified |= rounded and self.dropped > 0
        return self.mixture.die(total - self.dropped, rounded)

    def _turn(self, positions: list[_Position], outer_weight: int) -> None:
        *inner, (name, values, sticks) = positions
        variables, meter, body, numbers = self.machine.variables, self.machine.meter, self.body, self.mixture.numbers
        bound = None
        for value, weight in values:
            if not sticks or bound is None or variables[name] is bound:
                variables[name] = bound = value
            weight *= outer_weight
            if inner:
                self._turn(inner, weight)
                continue
            result = body()
            if type(result) is int:
                numbers[result] = numbers.get(result, 0) + weight
            else:
                self._add(result, weight)
            if monotonic() > meter.due:
                meter.reserve(len(numbers), weight.bit_length())
                meter.check()

    def _add(self, result: Value | None, weight: int) -> None:
        if result is None or result is EMPTY:
            self.dropped += weight
        elif result is HOLLOW:
            self.dropped += 0 if self.machine.repeats(quirks.lost_share(self.at)) else weight
        elif isinstance(total := self.operators.summed(result), Dice):
            self.mixture.add(total, weight)
        else:
            self.mixture.numbers[total] = self.mixture.numbers.get(total, 0) + weight
