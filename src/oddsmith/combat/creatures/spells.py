"""Turns the names of a creature's spells into actions, by the table in `spells.toml`."""

import math
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from oddsmith.combat.creatures.action_table import read_action
from oddsmith.combat.creatures.model import Action, Creature, Damage, Ignored, Spell, Spellcasting
from oddsmith.documents import Section, plain_name
from oddsmith.limits import DEFAULT_LIMITS

_CANTRIP_TIERS = (5, 11, 17)
_OWN_KEYS = ("level", "attack", "more", "partly")


class Casting(NamedTuple):
    """One way to cast a spell: from a `slot` of this level of the `source`th spellcasting, or with 0 from none."""

    action: Action
    source: int
    slot: int


@cache
def _table() -> Mapping[str, Any]:
    return tomllib.loads(files(__package__).joinpath("spells.toml").read_text(encoding="utf-8"))


def modelled_spells() -> list[str]:
    return sorted([*_table()["spell"], "shield"])


def spell_level(name: str) -> int:
    """Of a modelled spell."""
    return 1 if name == "shield" else int(_table()["spell"][name]["level"])


def casts_shield(creature: Creature) -> bool:
    """Shield is a reaction, which the kernel knows by itself. It is modelled only when cast from slots."""
    return any(
        plain_name(spell.name) == "shield" and any(casting.slots) and not spell.at_will and spell.uses is None
        for casting in creature.spellcasting
        for spell in casting.spells
    )


def castings(creature: Creature) -> Iterator[Casting]:
    for source, casting in enumerate(creature.spellcasting):
        for spell in casting.spells:
            for action, slot in _ways_to_cast(creature, casting, spell):
                yield Casting(action, source, slot)


def unmodelled_spells(creature: Creature) -> Iterator[Ignored]:
    for casting in creature.spellcasting:
        for spell in casting.spells:
            name = plain_name(spell.name)
            if name not in _table()["spell"]:
                if name != creature.armor_spell and (name != "shield" or not casts_shield(creature)):
                    yield Ignored(spell.name, name not in _table()["minor"])
            elif not any(_ways_to_cast(creature, casting, spell)):
                yield Ignored(f"{spell.name} (it has no slot for it)", True)
            elif partly := _table()["spell"][name].get("partly"):
                yield Ignored(f"{spell.name} ({partly})")


def _ways_to_cast(creature: Creature, casting: Spellcasting, spell: Spell) -> Iterator[tuple[Action, int]]:
    entry = _table()["spell"].get(plain_name(spell.name))
    if entry is None:
        return
    action, more, lowest = _action_of(creature, casting, spell, entry), entry.get("more", {}), entry["level"]
    if lowest == 0:
        yield _raised(action, more, sum(casting.caster_level >= tier for tier in _CANTRIP_TIERS)), 0
    elif spell.at_will or spell.uses is not None:
        yield _raised(action, more, max(0, (spell.level or lowest) - lowest)), 0
    else:
        for level, slots in enumerate(casting.slots, 1):
            if slots and level >= max(lowest, spell.level or 0):
                yield _raised(action, more, level - lowest), level


def _action_of(creature: Creature, casting: Spellcasting, spell: Spell, entry: Mapping[str, Any]) -> Action:
    proficiency = 1 + math.ceil(max(1, creature.level or creature.challenge or 1) / 4)
    keys = {
        key: value.format(dc=casting.dc, modifier=casting.bonus - proficiency) if isinstance(value, str) else value
        for key, value in entry.items()
        if key not in _OWN_KEYS
    }
    keys |= {"bonus": casting.bonus} if entry.get("attack") else {"dc": casting.dc} if "save" in entry else {}
    section = Section({**keys, "magical": True, "uses": spell.uses}, creature.name, spell.name, None)
    return read_action(section, plain_name(spell.name), DEFAULT_LIMITS)


def _raised(action: Action, more: Mapping[str, int], steps: int) -> Action:
    dice, flat, times, targets = (steps * more.get(key, 0) for key in ("dice", "flat", "times", "targets"))

    def grown(damage: tuple[Damage, ...]) -> tuple[Damage, ...]:
        return (*(replace(d, count=d.count + dice, flat=d.flat + flat) for d in damage[:1]), *damage[1:])

    return replace(
        action,
        damage=grown(action.damage),
        healing=grown(action.healing),
        save=action.save and replace(action.save, damage=grown(action.save.damage)),
        times=action.times + times,
        targets=action.targets + targets,
    )
