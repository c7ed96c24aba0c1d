"""Damage as text, both ways. An encounter rolls only plain dice and numbers."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from oddsmith.combat.amounts import Amount
from oddsmith.combat.creatures.model import Damage
from oddsmith.combat.damage import UNTYPED
from oddsmith.combat.typed_damage import DAMAGE_TYPES, parse_damage
from oddsmith.documents import Section
from oddsmith.errors import OddsmithError, excerpt
from oddsmith.limits import Limits
from oddsmith.notation.tree import Constant, Dice, Node

TYPES = (*DAMAGE_TYPES, UNTYPED)
_MOST_DICE, _MOST_SIDES, _MOST_FLAT, MOST_PARTS = 200, 1000, 100_000, 8


def read_damage(section: Section, key: str, default_type: str, limits: Limits) -> tuple[Damage, ...]:
    if key not in section:
        return ()
    text = section.text(key)
    with section.blaming(key):
        return damage_from(text, default_type, limits)


@lru_cache(maxsize=2048)
def damage_from(text: str, default_type: str, limits: Limits) -> tuple[Damage, ...]:
    parts, _ = parse_damage(text, TYPES, default_type, limits)
    damage = tuple(each for part in parts for each in _plain_parts(part.amount, part.type))
    if len(damage) > MOST_PARTS or any(
        part.count > _MOST_DICE or part.sides > _MOST_SIDES or abs(part.flat) > _MOST_FLAT for part in damage
    ):
        raise OddsmithError(
            f"`{excerpt(text)}` is too large for an encounter.",
            hint=f"The most is {MOST_PARTS} parts of {_MOST_DICE}d{_MOST_SIDES}+{_MOST_FLAT}.",
        )
    return damage


def _plain_parts(amount: Amount, damage_type: str) -> Iterator[Damage]:
    if not amount.dice:
        yield Damage(0, 0, amount.flat, damage_type)
    for place, (sign, term) in enumerate(amount.dice):
        size = plain_dice(term)
        if size is None or sign == "-":
            raise OddsmithError(
                f"An encounter only adds up plain dice and numbers, and cannot roll `{amount}`.",
                hint="To reroll or raise low dice, use `reroll_up_to` or `die_minimum`.",
            )
        yield Damage(*size, 0 if place else amount.flat, damage_type)


def plain_dice(term: Node) -> tuple[int, int] | None:
    """The count and the sides, if the term is no more than that."""
    match term:
        case Dice(number=Constant(int(count)), sides=Constant(int(sides))) if not (term.modifiers or term.special):
            return (count, sides) if count > 0 else None
    return None


def damage_text(damage: Sequence[Damage]) -> str:
    """
    >>> damage_text([Damage(1, 8, 4, "slashing"), Damage(0, 0, 3, "fire")])
    '1d8+4 slashing + 3 fire'
    """
    return " + ".join(f"{_amount_text(part)} {part.type}".strip() for part in damage)


def _amount_text(part: Damage) -> str:
    return f"{part.count}d{part.sides}{f'{part.flat:+}' if part.flat else ''}" if part.count else str(part.flat)
