"""`Dist`: an exact distribution, and the ways to build one from others."""

from __future__ import annotations

import math
import operator
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NoReturn, TypeAlias, TypeVar

from oddsmith.core.poly import Poly, add_up
from oddsmith.core.ranks import kept_total
from oddsmith.core.table import T, Table
from oddsmith.errors import OddsmithError
from oddsmith.limits import DEFAULT_LIMITS, DEFAULT_TOLERANCE, Allowance, Budget, budget_of
from oddsmith.numeric import Number, between, divide, exact, floor_divide, modulo, shown, tidy, whole

U = TypeVar("U", bound=Hashable)
V = TypeVar("V", bound=Hashable)

#: Which outcomes a rule applies to: a test, a collection of them, or just one.
When: TypeAlias = Callable[[Any], object] | Container[Any] | Hashable
Operand: TypeAlias = "Dist[Any] | Number | float"

_FLOAT_SCALE = 2.0**128
_BYTES_PER_OUTCOME = 100


class Dist(Table[T]):
    """A frozen mapping from each possible outcome to its exact probability.

    Give it equally likely outcomes, or outcomes with their weights. Operands are independent rolls.

    >>> d6 = Dist.die(6)
    >>> (d6 + d6)[7]
    Fraction(1, 6)
    >>> Dist({"hit": 3, "miss": 1})
    <Dist hit: 3/4, miss: 1/4>
    """

    __slots__ = ()
    __array_ufunc__ = None  # So that `numpy_number + dist` comes here, and does not list the outcomes.

    def __init__(self, outcomes: Mapping[T, Number | float] | Iterable[T]):
        if isinstance(outcomes, Table):
            self._hold(outcomes._by_outcome or outcomes._polynomial(), outcomes.denominator)
            self._poly = outcomes._poly
            return
        try:
            shares = outcomes if isinstance(outcomes, Mapping) else Counter(iter(outcomes))
        except TypeError:
            raise OddsmithError(f"Outcomes must be a collection of hashable values, not {shown(outcomes)}.") from None
        weights, _ = _whole_weights(shares)
        self._hold(weights, sum(weights.values()))

    @staticmethod
    def die(sides: int, *, limits: Allowance = DEFAULT_LIMITS) -> Dist[int]:
        """A fair die that shows 1 to `sides`."""
        budget = budget_of(limits)
        budget.reserve(whole(sides, "The number of sides", 1), 1)
        budget.spend(sides / 4)
        return from_weights(Poly(dict.fromkeys(range(1, sides + 1), 1)), int(sides))

    @staticmethod
    def mixture(parts: Iterable[tuple[Dist[U], Number | float]]) -> Dist[U]:
        """Pick one of the distributions, by weight, and roll it."""
        pairs = list(parts)
        return Dist({index: weight for index, (_, weight) in enumerate(pairs)}).then(lambda i: pairs[i][0])

    def map(self, function: Callable[[T], U], *, limits: Allowance = DEFAULT_LIMITS) -> Dist[U]:
        """Replace each outcome by `function(outcome)`."""
        budget_of(limits).spend(len(self) / 2)
        weights: dict[U, int] = {}
        for outcome, weight in self._weights().items():
            key = function(outcome)
            weights[key] = weights.get(key, 0) + weight
        return from_weights(weights, self._denominator)

    def then(self, function: Callable[[T], Dist[U]], *, limits: Allowance = DEFAULT_LIMITS) -> Dist[U]:
        """Roll this, and then roll the distribution that `function(outcome)` gives. A plain value stands as it is."""
        budget = budget_of(limits)
        budget.spend(3 * len(self))
        parts: list[tuple[Dist[U], int]] = []
        held = 0
        for outcome, weight in self._weights().items():
            result = function(outcome)
            part = result if isinstance(result, Dist) else certain(result)
            held += part._size() * part.denominator.bit_length()
            budget.reserve(1, held // 2)
            parts.append((part, weight))
        if len(parts) == 1 and parts[0][1] == self._denominator:
            return parts[0][0]
        scale = math.lcm(*{part.denominator for part, _ in parts})
        denominator = scale * self._denominator
        budget.reserve(max(len(parts), *(part._size() for part, _ in parts)), denominator.bit_length())
        scaled = ((part, weight * (scale // part.denominator)) for part, weight in parts)
        if all(part._by_outcome is None or set(map(type, part._by_outcome)) == {int} for part, _ in parts):
            return from_weights(add_up((part._polynomial().scaled(by) for part, by in scaled), budget), denominator)
        weights: dict[U, int] = {}
        for part, by in scaled:
            _pay_for_pairs(budget, len(part), denominator)
            for key, weight in part._weights().items():
                weights[key] = weights.get(key, 0) + weight * by
            budget.reserve(len(weights), denominator.bit_length())
        return from_weights(weights, denominator)

    def combine(self, other: Dist[U], function: Callable[[T, U], V], *, limits: Allowance = DEFAULT_LIMITS) -> Dist[V]:
        """Roll both, and give `function(mine, theirs)`."""
        budget = budget_of(limits)
        denominator = self._denominator * other.denominator
        _pay_for_pairs(budget, len(self) * len(other), denominator)
        weights: dict[V, int] = {}
        theirs = other._weights().items()
        for outcome, weight in self._weights().items():
            for other_outcome, other_weight in theirs:
                key = function(outcome, other_outcome)
                weights[key] = weights.get(key, 0) + weight * other_weight
            budget.reserve(len(weights), denominator.bit_length())
        return from_weights(weights, denominator)

    def condition(self, when: When) -> Dist[T]:
        """The distribution given that the outcome is one of these."""
        test = _as_test(when)
        weights = {outcome: weight for outcome, weight in self._weights().items() if test(outcome)}
        if not weights:
            raise OddsmithError("No outcome meets the condition.")
        # What was cut off might meet the condition, so it stays in the denominator.
        return from_weights(weights, sum(weights.values()) + self._denominator - self._mass())

    def reroll(self, when: When, times: int | None = None, *, limits: Allowance = DEFAULT_LIMITS) -> Dist[T]:
        """Reroll these outcomes until another comes up, or at most `times` times."""
        test = _as_test(when)
        if times is None:
            if all(map(test, self._weights())):
                raise OddsmithError("Every outcome is rerolled, so the roll would never end.")
            return self.condition(lambda outcome: not test(outcome))
        rolls = whole(times, "The number of rerolls", 0) + 1
        total, again = self._denominator, sum(w for outcome, w in self._weights().items() if test(outcome))
        budget = budget_of(limits)
        budget.reserve(len(self), rolls * total.bit_length())
        budget.spend(len(self) + (rolls * total.bit_length() / 500) ** 1.6)
        # A rerolled outcome can stand only on the last roll, any other on each of them.
        last = again ** (rolls - 1)
        each = (total**rolls - again**rolls) // (total - again or 1)
        weights = {outcome: w * (last if test(outcome) else each) for outcome, w in self._weights().items()}
        return from_weights(weights, total**rolls)

    def explode(
        self,
        when: When | None = None,
        depth: int | None = None,
        *,
        tolerance: Number | float = DEFAULT_TOLERANCE,
        limits: Allowance = DEFAULT_LIMITS,
    ) -> Dist[Number]:
        """Roll again and add on these outcomes (by default the highest).

        With a `depth`, that many extra rolls at most are made and the last one stands. Without,
        the chain is followed until less than `tolerance` is unexplored, and that becomes `cut`.
        """
        budget = budget_of(limits)
        numbers = self._numbers()
        test = _as_test({max(numbers)} if when is None else when)
        hits = Poly({number: weight for number, weight in numbers.items() if test(number)})
        misses = Poly({number: weight for number, weight in numbers.items() if not test(number)})
        if depth is not None:
            rolls = whole(depth, "The depth", 0) + 1
        elif not misses.size:
            raise OddsmithError("Every outcome explodes, so the roll would never end.")
        else:
            rolls = _rolls_to_reach(Fraction(hits.mass, self._denominator), check_tolerance(tolerance))
        budget.reserve(rolls, rolls * self._denominator.bit_length())
        chains = hits.substituted_into([self._denominator**later for later in reversed(range(rolls))], budget)
        unfinished = [] if depth is None else [hits.power(rolls, budget)]
        return from_weights(add_up([chains.times(misses, budget), *unfinished], budget), self._denominator**rolls)

    def sum_of(self, dice: int | Dist[Any], *, limits: Allowance = DEFAULT_LIMITS) -> Dist[Number]:
        """The total of so many rolls. The number may itself be rolled."""
        budget = budget_of(limits)
        one = self._polynomial()
        if isinstance(dice, int) or not isinstance(dice, Dist):
            dice = whole(dice, "The number of dice", 0)
            return from_weights(one.power(dice, budget), self._denominator**dice)
        numbers = {whole(number, "The number of dice", 0): weight for number, weight in dice._weights().items()}
        fewest, most = min(numbers), max(numbers)
        budget.reserve((one.size - 1) * most + most - fewest + 1, most * (self._denominator - 1).bit_length())
        weights = [0] * (most - fewest + 1)
        for number, weight in numbers.items():
            weights[number - fewest] = weight * self._denominator ** (most - number)
        total = one.substituted_into(weights, budget).times(one.power(fewest, budget), budget)
        return from_weights(total, dice.denominator * self._denominator**most)

    def count(self, dice: int | Dist[Any], when: When, *, limits: Allowance = DEFAULT_LIMITS) -> Dist[Number]:
        """How many of so many rolls show one of these outcomes."""
        test = _as_test(when)
        return self.map(lambda outcome: 1 if test(outcome) else 0).sum_of(dice, limits=limits)

    def keep(self, dice: int, *, highest: int = 0, lowest: int = 0, limits: Allowance = DEFAULT_LIMITS) -> Dist[Number]:
        """The total of the `highest` and the `lowest` few of so many rolls."""
        (budget := budget_of(limits)).reserve(whole(dice, "The number of dice", 0), 1)
        top, bottom = ends_of(dice, highest, lowest)
        if not (highest or lowest):
            raise OddsmithError("Say which dice to keep, as in keep(4, highest=3).")
        return total_at([(self, dice)], [*range(top), *range(bottom, dice)], exact, budget)

    def drop(self, dice: int, *, highest: int = 0, lowest: int = 0, limits: Allowance = DEFAULT_LIMITS) -> Dist[Number]:
        """The total of so many rolls without the `highest` and the `lowest` few."""
        (budget := budget_of(limits)).reserve(whole(dice, "The number of dice", 0), 1)
        top, bottom = ends_of(dice, highest, lowest)
        return total_at([(self, dice)], range(top, bottom), exact, budget)

    def compare(self, other: Operand) -> Dist[int]:
        """-1, 0 or 1 as this roll is lower than, equal to or higher than the other."""
        other = _as_dist(other)
        mine, theirs = self._numbers(), other._numbers()
        weights = {-1: 0, 0: 0, 1: 0}
        below, above = 0, other._mass()
        for number in sorted({*mine, *theirs}):
            level = theirs.get(number, 0)
            above -= level
            if weight := mine.get(number):
                weights[-1] += weight * above
                weights[0] += weight * level
                weights[1] += weight * below
            below += level
        return from_weights({sign: w for sign, w in weights.items() if w}, self._denominator * other.denominator)

    def __lt__(self, other: Operand) -> Dist[int]:
        return _Verdict(self.compare(other).map(lambda sign: int(sign < 0)))

    def __le__(self, other: Operand) -> Dist[int]:
        return _Verdict(self.compare(other).map(lambda sign: int(sign <= 0)))

    def __gt__(self, other: Operand) -> Dist[int]:
        return _Verdict(self.compare(other).map(lambda sign: int(sign > 0)))

    def __ge__(self, other: Operand) -> Dist[int]:
        return _Verdict(self.compare(other).map(lambda sign: int(sign >= 0)))

    def __add__(self, other: Operand) -> Dist[Number]:
        return total_of([self, _as_dist(other)], Budget())

    def __radd__(self, other: Operand) -> Dist[Number]:
        return self + other

    def __sub__(self, other: Operand) -> Dist[Number]:
        return self + -_as_dist(other)

    def __rsub__(self, other: Operand) -> Dist[Number]:
        return -self + other

    def __neg__(self) -> Dist[Number]:
        return from_weights(self._polynomial().mirrored(), self._denominator)

    def __abs__(self) -> Dist[Number]:
        return _as_numbers(self).map(lambda number: max(number, -number))

    def __mul__(self, other: Operand) -> Dist[Number]:
        return _pairwise(self, other, operator.mul)

    def __rmul__(self, other: Operand) -> Dist[Number]:
        return self * other

    def __truediv__(self, other: Operand) -> Dist[Number]:
        return _pairwise(self, other, divide)

    def __rtruediv__(self, other: Operand) -> Dist[Number]:
        return _pairwise(other, self, divide)

    def __floordiv__(self, other: Operand) -> Dist[Number]:
        return _pairwise(self, other, floor_divide)

    def __rfloordiv__(self, other: Operand) -> Dist[Number]:
        return _pairwise(other, self, floor_divide)

    def __mod__(self, other: Operand) -> Dist[Number]:
        return _pairwise(self, other, modulo)

    def __rmod__(self, other: Operand) -> Dist[Number]:
        return _pairwise(other, self, modulo)

    def _size(self) -> int:
        """About how many outcomes there are, without unpacking a polynomial to count them."""
        return self._polynomial().size if self._by_outcome is None else len(self._by_outcome)

    def _repr_html_(self) -> str:
        from oddsmith.core.notebook import html_table

        return html_table(self)


class _Verdict(Dist[int]):
    """A comparison's 1 or 0. It refuses `if`, `max` and `sorted`, where it would always pass for true."""

    __slots__ = ()

    def __bool__(self) -> NoReturn:
        raise OddsmithError(
            "Comparing rolls gives a distribution over 1 and 0, which is neither true nor false.",
            hint="For the chance that it holds, use (a > b).exactly(1).",
        )


def from_weights(weights: dict[U, int] | Poly, denominator: int) -> Dist[U]:
    """A distribution from positive weights, unchecked. What they leave of the denominator is cut."""
    dist: Dist[U] = Dist.__new__(Dist)
    return dist._hold(weights, denominator)


def from_chances(chances: Mapping[U, Number]) -> Dist[U]:
    """A distribution from probabilities. What they leave of 1 is cut."""
    return from_weights(*_whole_weights(chances))


def from_floats(chances: Mapping[U, float], missing: float = 0) -> Dist[U]:
    """A distribution from computed probabilities, with `missing` as its cut. No possible outcome is rounded away."""
    weights = {outcome: max(1, round(chance * _FLOAT_SCALE)) for outcome, chance in chances.items() if chance > 0}
    return from_weights(weights, sum(weights.values()) + math.ceil(max(0, missing) * _FLOAT_SCALE))


def certain(outcome: U) -> Dist[U]:
    return from_weights({outcome: 1}, 1)


def bytes_held(dist: Dist[Any]) -> int:
    """About how much memory its weights take."""
    return dist._size() * (_BYTES_PER_OUTCOME + dist.denominator.bit_length() // 8)


def jointly(dists: Sequence[Dist[U]], budget: Budget) -> Dist[tuple[U, ...]]:
    """One roll of each, as a tuple."""
    rolls: Dist[tuple[U, ...]] = certain(())
    for dist in dists:
        rolls = rolls.combine(dist, lambda some, last: (*some, last), limits=budget)
    return rolls


def total_of(dists: Sequence[Dist[Any]], budget: Budget) -> Dist[Number]:
    """The total of one roll of each. Neighbours pair off, so that few of the products are large."""
    polys = [dist._polynomial() for dist in dists] or [Poly({0: 1})]
    while len(polys) > 1:
        pairs = zip(polys[::2], polys[1::2], strict=False)
        polys = [left.times(right, budget) for left, right in pairs] + polys[len(polys) // 2 * 2 :]
    return from_weights(polys[0], math.prod(dist.denominator for dist in dists))


def total_at(
    dice: Sequence[tuple[Dist[U], int]], places: Sequence[int], worth: Callable[[U], Number], budget: Budget
) -> Dist[Number]:
    """The total worth of the dice at `places` (ascending from 0, the highest die) among so many of each kind."""
    if len(places) == sum(number for _, number in dice):
        return total_of([die.map(worth, limits=budget).sum_of(n, limits=budget) for die, n in dice], budget)
    poly = kept_total([(die._weights(), number) for die, number in dice], places, worth, budget)
    return from_weights(poly, math.prod(die.denominator**number for die, number in dice))


def check_tolerance(tolerance: Number | float) -> Number:
    share = between(tolerance, "The tolerance", 0, 1)
    if share in (0, 1):
        raise OddsmithError(f"The tolerance must be above 0 and below 1, not {tolerance}.")
    return share


def _rolls_to_reach(again: Fraction, tolerance: Number) -> int:
    """The shortest chain that goes on with a chance below the tolerance."""
    if not again:
        return 1
    shrink = math.log(again.denominator) - math.log(again.numerator)
    needed = math.log(tolerance.denominator) - math.log(tolerance.numerator)
    return math.floor(needed / max(shrink, 1e-300) * (1 + 1e-12)) + 1


def _whole_weights(shares: Mapping[U, object]) -> tuple[dict[U, int], int]:
    """The shares that are not 0 as integers, and the factor that made them so."""
    numbers = {outcome: exact(share, "A weight") for outcome, share in shares.items()}
    if any(number < 0 for number in numbers.values()):
        raise OddsmithError("A weight cannot be negative.")
    if not any(numbers.values()):
        raise OddsmithError("A distribution needs at least one possible outcome.")
    scale = math.lcm(*{number.denominator for number in numbers.values()})
    return {key: n.numerator * (scale // n.denominator) for key, n in numbers.items() if n}, scale


def ends_of(dice: int, highest: int, lowest: int) -> tuple[int, int]:
    """The place after the highest few, and the place where the lowest few begin."""
    top = min(whole(highest, "highest", 0), dice)
    return top, max(top, dice - whole(lowest, "lowest", 0))


def _as_test(when: When) -> Callable[[Any], object]:
    if callable(when):
        return when
    if isinstance(when, Container) and not isinstance(when, str):
        return when.__contains__
    return lambda outcome: outcome == when


def _as_dist(operand: Operand) -> Dist[Any]:
    return operand if isinstance(operand, Dist) else certain(exact(operand, "The other side"))


def _as_numbers(operand: Operand) -> Dist[Number]:
    dist = _as_dist(operand)
    return from_weights(dist._polynomial(), dist.denominator)


def _pairwise(left: Operand, right: Operand, function: Callable[[Number, Number], Number]) -> Dist[Number]:
    return _as_numbers(left).combine(_as_numbers(right), lambda a, b: tidy(function(a, b)))


def _pay_for_pairs(budget: Budget, pairs: int, denominator: int) -> None:
    budget.spend(pairs * (1 + (denominator.bit_length() / 2000) ** 1.6))
