"""An amount is dice plus a flat number, kept apart because a critical hit may double only the dice."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from oddsmith.core.chance import Chance
from oddsmith.core.dist import Dist, certain
from oddsmith.errors import OddsmithError, excerpt
from oddsmith.limits import Budget, Limits
from oddsmith.notation.bounds import bounds_of
from oddsmith.notation.rolled import Roll
from oddsmith.notation.roller import Roller, value_of
from oddsmith.notation.solving.solver import Solver
from oddsmith.notation.spelling import spell
from oddsmith.notation.syntax.building import chain, signed
from oddsmith.notation.syntax.chat import Ignoring
from oddsmith.notation.syntax.reading import Reading, read
from oddsmith.notation.tree import Call, Chain, Constant, Dice, Group, Label, Node, is_random

Terms = tuple[tuple[str, Node], ...]


class Amount(NamedTuple):
    #: Each rolled term, with its sign.
    dice: Terms = ()
    flat: int = 0

    def __str__(self) -> str:
        terms = [*self.dice, ("-" if self.flat < 0 else "+", Constant(abs(self.flat)))]
        return (
            spell(_tree(terms[:-1] if self.dice and not self.flat else terms)).replace(" + ", "+").replace(" - ", "-")
        )

    def plus(self, other: "Amount") -> "Amount":
        return Amount(self.dice + other.dice, self.flat + other.flat)

    @property
    def signed(self) -> str:
        """As a bonus is written: the flat part first."""
        return f"{self.flat:+}" + "".join(sign + spell(term) for sign, term in self.dice)

    @property
    def only_dice_and_numbers(self) -> bool:
        return all(isinstance(term, Dice | Group) for _, term in self.dice)

    @property
    def highest_dice(self) -> int | None:
        """The most that the dice can show; None if there is no most."""
        high = bounds_of(_tree(self.dice)).high
        return None if isinstance(high, float) else int(high)


def parse_amount(text: str, limits: Limits) -> tuple[Amount, tuple[str, ...]]:
    """The amount, and any notes on how its notation was read."""
    reading = read(text, None, limits)
    if any(isinstance(note, Ignoring) for note in reading.notes):
        raise OddsmithError(f"Part of `{excerpt(text)}` would be ignored.", hint="Give only dice and numbers here.")
    dice, flat = [], 0
    for sign, term in _terms("+", reading.tree):
        known = term if is_random(term) else Constant(value_of(term, limits))
        if not bounds_of(known).whole:
            raise OddsmithError(f"`{excerpt(text)}` may not be a whole number.", hint="To round down, write //.")
        if isinstance(known, Constant):
            flat += int(known.value if sign == "+" else -known.value)
        else:
            dice.append((sign, term))
    return Amount(tuple(dice), flat), reading.notes


def _terms(sign: str, node: Node) -> Iterator[tuple[str, Node]]:
    flipped = "-" if sign == "+" else "+"
    match node:
        case Label(inner, _) | Call("+", (inner,)):
            yield from _terms(sign, inner)
        case Call("-", (inner,)):
            yield from _terms(flipped, inner)
        case Chain(first, rest) if rest[0][0] in ("+", "-"):
            for symbol, term in [("+", first), *rest]:
                yield from _terms(sign if symbol == "+" else flipped, term)
        case _:
            yield sign, node


def roll_dice(chance: Chance, dice: Terms, limits: Limits) -> Roll:
    tree, roller = _tree(dice), Roller(chance, limits)
    return Roll(Reading("", tree, (), False, ()), roller.records, roller.value(tree))


def dice_odds(dice: Terms, budget: Budget) -> Dist[int]:
    if not dice:
        return certain(0)
    tree = _tree(dice)
    return Solver(tree, budget).solve(tree)  # type: ignore[return-value]  # `parse_amount` saw that it is whole.


def _tree(terms: Sequence[tuple[str, Node]]) -> Node:
    (sign, first), *rest = terms or [("+", Constant(0))]
    return chain(signed("-", first) if sign == "-" else first, rest)
