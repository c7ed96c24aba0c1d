"""All that one creature can do in a fight, spells included, and all that it cannot."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from oddsmith.combat.creatures.model import Action, Creature, Damage, Ignored
from oddsmith.combat.creatures.spells import Casting, castings, unmodelled_spells

_CLEARLY_BETTER = 1.25
_DRAWS_FOR_A_BLOW = 20


class Repertoire(NamedTuple):
    spells: tuple[Casting, ...]
    line: str
    ignored: tuple[Ignored, ...]


@lru_cache(maxsize=512)
def repertoire_of(creature: Creature) -> Repertoire:
    spells = tuple(castings(creature))
    ignored = (*creature.ignored, *unmodelled_spells(creature), *_never_used(creature))
    return Repertoire(spells, creature.line or _natural_line(creature, spells), tuple(dict.fromkeys(ignored)))


def average(damage: Sequence[Damage]) -> float:
    return sum(part.count * (part.sides + 1) / 2 + part.flat for part in damage)


def most_draws(creature: Creature, foes: int) -> int:
    """About the most random numbers that one of its turns could draw, with all else counted as draws too."""
    riders = sum(_DRAWS_FOR_A_BLOW + _dice_in(rider.damage) for rider in creature.riders)
    draws = [0]
    for action in (*creature.actions, *(spell.action for spell in repertoire_of(creature).spells)):
        dice = _dice_in((*action.damage, *action.miss_damage, *(action.save.damage if action.save else ())))
        victims = foes if action.area else min(foes, action.targets)
        draws.append(action.times * victims * (_DRAWS_FOR_A_BLOW + dice + riders))
    steps = max((len(routine.actions) for routine in (*creature.multiattacks, *creature.legendary)), default=1)
    return max(draws) * steps * (1 + min(foes, creature.legendary_actions))


def _dice_in(damage: Sequence[Damage]) -> int:
    return sum(part.count for part in damage)


def _strength(action: Action) -> float:
    return action.times * (average(action.damage) + (average(action.save.damage) if action.save else 0))


def _natural_line(creature: Creature, spells: Sequence[Casting]) -> str:
    """The back, for one whose ranged attacks or spells are clearly better than its melee."""
    attacks = {action.name: action for action in creature.actions if action.bonus is not None}
    turns = [[action] for action in attacks.values() if action.takes == "action"]
    turns += [[attacks[name] for name in routine.actions if name in attacks] for routine in creature.multiattacks]
    turns += [[spell.action] for spell in spells if spell.action.uses is None]
    best = {True: 0.0, False: 0.0}
    for turn in turns:
        is_melee = any(action.bonus is not None and not action.ranged for action in turn)
        best[is_melee] = max(best[is_melee], sum(map(_strength, turn)))
    return "back" if best[False] > _CLEARLY_BETTER * best[True] else "front"


def _never_used(creature: Creature) -> Iterator[Ignored]:
    """What is written down, and could never come into play."""
    affordable = [routine for routine in creature.legendary if routine.cost <= creature.legendary_actions]
    used = {name for routine in (*creature.multiattacks, *affordable) for name in routine.actions}
    for action in creature.actions:
        if action.takes == "nothing" and action.name not in used:
            yield Ignored(f"{action.name} (nothing uses it)")
    for routine in creature.legendary:
        if routine not in affordable:
            yield Ignored(f"{routine.name} (it has too few legendary actions)", True)
    for rider in creature.riders:
        if not any(action.bonus is not None for action in creature.actions):
            yield Ignored(f"{rider.name} (it has no attack to ride on)")
        elif rider.smite and not any(any(casting.slots) for casting in creature.spellcasting):
            yield Ignored(f"{rider.name} (it has no spell slots)", True)
