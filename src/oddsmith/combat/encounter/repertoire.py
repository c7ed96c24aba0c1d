"""All that one creature can do in a fight, spells included, and all that it cannot."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from oddsmith.combat.creatures.dice_text import TYPES
from oddsmith.combat.creatures.model import NEVER_USED, Action, Creature, Damage, Ignored
from oddsmith.combat.creatures.spells import Casting, castings, unmodelled_spells
from oddsmith.combat.damage import PHYSICAL
from oddsmith.combat.encounter.model import Group
from oddsmith.documents import plain_name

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


def defence_types(names: Sequence[str], magical: bool) -> set[str]:
    """The damage types that a resistance or the like covers, from a source that is magical or not."""
    wide: dict[str, Sequence[str]] = {"physical": PHYSICAL, "all": TYPES}
    listed = names if magical else [name.removeprefix("nonmagical ") for name in names]
    return {each for name in listed for each in wide.get(name, [name])}


def can_damage(creature: Creature, target: Creature) -> bool:
    """Whether anything that it uses gets past the target's immunities."""
    in_routines = _in_routines(creature)
    usable = [action for action in creature.actions if action.takes != "nothing" or action.name in in_routines]
    for action in (*usable, *(spell.action for spell in repertoire_of(creature).spells)):
        is_weapon = action.bonus is not None and action in usable
        riders = [rider for rider in creature.riders if is_weapon and action.name in (rider.on or [action.name])]
        blow = [*action.damage, *action.miss_damage, *action.crit_extra, *(action.save.damage if action.save else ())]
        blow += [part for rider in riders for part in rider.damage if part.type]
        immune = defence_types(target.immunity, action.magical or (is_weapon and "magic weapons" in creature.traits))
        works = not action.only or any(kind in plain_name(target.type) for kind in action.only)
        if works and any(part.type not in immune for part in blow):
            return True
    return False


def unbeatable(foes: Sequence[Group], by: Sequence[Group]) -> list[Creature]:
    """The foes that nobody on a side can damage."""
    creatures = dict.fromkeys(group.creature for group in foes)
    return [each for each in creatures if not any(can_damage(own.creature, each) for own in by)]


def _in_routines(creature: Creature) -> set[str]:
    affordable = [routine for routine in creature.legendary if routine.cost <= creature.legendary_actions]
    return {name for routine in (*creature.multiattacks, *affordable) for name in routine.actions}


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
    used = _in_routines(creature)
    for action in creature.actions:
        is_listed = any(each.name.startswith(f"{action.name}: {NEVER_USED}") for each in creature.ignored)
        if action.takes == "nothing" and action.name not in used and not is_listed:
            yield Ignored(f"{action.name} (nothing uses it)")
    for routine in creature.legendary:
        if routine.cost > creature.legendary_actions:
            yield Ignored(f"{routine.name} (it has too few legendary actions)", True)
    for rider in creature.riders:
        if not any(action.bonus is not None for action in creature.actions):
            yield Ignored(f"{rider.name} (it has no attack to ride on)")
        elif rider.smite and not any(any(casting.slots) for casting in creature.spellcasting):
            yield Ignored(f"{rider.name} (it has no spell slots)", True)
