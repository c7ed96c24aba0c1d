"""`Chance`: where a rule gets its rolls, so that one rule can be both played and solved."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TypeVar, overload

from oddsmith import numeric
from oddsmith.core.dist import Dist
from oddsmith.core.table import T
from oddsmith.errors import OddsmithError
from oddsmith.numeric import Number, shown, whole

_Option = TypeVar("_Option")


class Chance(ABC):
    """A rule asks this for everything that is left to luck, and neither draws nor prints by itself."""

    __slots__ = ()

    @overload
    def roll(self, die: int) -> int: ...
    @overload
    def roll(self, die: Dist[T]) -> T: ...
    def roll(self, die: int | Dist[T]) -> int | T:
        """One roll of a die with so many sides, or of a `Dist`. A `Dist` is one branch for each outcome."""
        if isinstance(die, str):
            raise OddsmithError("A rule rolls a number of sides or a Dist.", hint=f"Pass oddsmith.odds({shown(die)}).")
        return self._draw(die) if isinstance(die, Dist) else self._between(1, whole(die, "The number of sides", 1))

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, each as likely."""
        return self._between(whole(low, "low"), whole(high, "high", low))

    def happens(self, probability: Number | float) -> bool:
        """True with this probability, from 0 to 1."""
        return self._happens(numeric.between(probability, "A probability", 0, 1))

    def pick(self, options: Sequence[_Option]) -> _Option:
        """One of the options, each as likely."""
        if not isinstance(options, Sequence) or not options:
            raise OddsmithError(f"pick needs a list with something in it, not {shown(options)}.")
        return options[self._between(0, len(options) - 1)]

    def say(self, line: str) -> None:  # noqa: B027 (only a narrated run listens)
        """Add a line to the story of a played run. Solving and sampling ignore it."""

    def dice(self, number: int, sides: int) -> list[int]:
        """The faces of so many dice. Every order of them is a branch of its own."""
        if not (type(number) is type(sides) is int and number >= 0 and sides > 0):
            number, sides = whole(number, "The number of dice", 0), whole(sides, "The number of sides", 1)
        return self._dice(number, sides)

    def _dice(self, number: int, sides: int) -> list[int]:
        return [self._between(1, sides) for _ in range(number)]

    @abstractmethod
    def _between(self, low: int, high: int) -> int: ...

    @abstractmethod
    def _happens(self, probability: Number) -> bool: ...

    @abstractmethod
    def _draw(self, dist: Dist[T]) -> T: ...


class Luck(Chance):
    """Plays a rule from a random generator. Draws are those of `randint` and `random`."""

    __slots__ = ("_rng",)

    def __init__(self, rng: random.Random):
        self._rng = rng

    def _between(self, low: int, high: int) -> int:
        return self._rng.randint(low, high)

    def _happens(self, probability: Number) -> bool:
        return self._rng.random() < float(probability)

    def _draw(self, dist: Dist[T]) -> T:
        weights = dist.weights
        left = self._rng.randrange(sum(weights.values()))
        return next(outcome for outcome, weight in weights.items() if (left := left - weight) < 0)

    def _dice(self, number: int, sides: int) -> list[int]:
        # What `randint` does, without its three calls for each die.
        draw, bits = self._rng.getrandbits, sides.bit_length()
        faces: list[int] = []
        for _ in range(number):
            while (face := draw(bits)) >= sides:
                pass
            faces.append(face + 1)
        return faces


def generator_for(rng: random.Random | None = None, seed: int | None = None) -> random.Random:
    """The caller's generator, a new one from the seed, or else the one that `random.seed` governs."""
    if seed is not None:
        if rng is not None:
            raise OddsmithError("Give a seed or an rng, not both.")
        return random.Random(whole(seed, "The seed"))
    if rng is None or rng is random:  # type: ignore[comparison-overlap]
        return random  # type: ignore[return-value]  # The module has a generator's methods.
    if not isinstance(rng, random.Random):
        raise OddsmithError(f"rng must be a random.Random, not {shown(rng)}.")
    return rng


def fresh_seed() -> int:
    """A seed that is short enough to type again."""
    return random.SystemRandom().randrange(10**9)
