"""Reads `[[creature]]` tables: monsters, and characters of a user's own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from oddsmith.combat.attack.features import named_features
from oddsmith.combat.attack.model import RULES
from oddsmith.combat.creatures import action_table
from oddsmith.combat.creatures.action_table import LARGEST_BONUS, MOST_USES, PERIODS, names_among
from oddsmith.combat.creatures.dice_text import TYPES, read_damage
from oddsmith.combat.creatures.model import (
    ABILITIES,
    CONDITIONS,
    MOST_STEPS,
    TRAITS,
    Action,
    Creature,
    Damage,
    Ignored,
    Rider,
    Routine,
    Spell,
    Spellcasting,
)
from oddsmith.documents import Section, plain_name
from oddsmith.limits import DEFAULT_LIMITS, Limits
from oddsmith.numeric import parse_number

EDITIONS = ("5e-2024", "5e-2014")
MOST_HP = 100_000
_COUNTS = ("regeneration", "legendary_resistance", "legendary_actions", "rage", "action_surge")
_DEFENCES = ("resistance", "immunity", "vulnerability")
CREATURE_KEYS = (
    *("name", "ac", "spell_ac", "hp", "type", "level", "challenge", "xp"),
    *("initiative", "save_bonus", "line", "hit_dice"),
    *(*_DEFENCES, "condition_immunity", "traits", *_COUNTS, "rage_damage"),
    *("regeneration_stopped_by", "regenerates_from_zero", "rules", "features", "attack", "action", "rider"),
    *("multiattack", "legendary", "spellcasting", "ignored", "ignored_threats", "assumptions"),
)
_DEFENCE_NAMES = [prefix + name for prefix in ("", "nonmagical ") for name in (*TYPES, "physical", "all")]
_OTHER_CONDITIONS = (
    *("blinded", "charmed", "deafened", "exhaustion", "grappled"),
    *("incapacitated", "invisible", "petrified", "unconscious"),
)


def creatures_from(data: Mapping[str, Any], source: str, limits: Limits = DEFAULT_LIMITS) -> list[Creature]:
    """The creatures of a document with `[[creature]]` tables."""
    top = Section(data, source, "", ("format", "creature"), dict.fromkeys(CREATURE_KEYS, "under [[creature]]"))
    tables = top.sections("creature", CREATURE_KEYS)
    if not tables:
        raise top.error("There is no [[creature]].")
    return [read_creature(table, limits) for table in tables]


def read_creature(table: Section, limits: Limits) -> Creature:
    table.require("name")
    name = table.text("name")
    if not name:
        raise table.error("It is empty.", "name")
    # Errors further in are found by the creature's name.
    table.source, table.place = f"{table.source}, {name}", ""
    table.require("ac", "hp")
    actions, turn, riders, left_out = _read_actions(table, limits)
    names = [action.name for action in actions if not action.healing]
    creature = Creature(
        name,
        table.whole("ac", 0, 0, LARGEST_BONUS),
        table.whole("hp", 0, 1, MOST_HP),
        spell_ac=table.whole("spell_ac", 0, 0, LARGEST_BONUS),
        type=table.text("type"),
        challenge=_challenge(table),
        xp=table.whole("xp", 0, 0, 10**7),
        initiative=table.whole("initiative", 0, -100, 100),
        saves=_saves(table),
        condition_immunity=names_among(table, "condition_immunity", (*CONDITIONS, *_OTHER_CONDITIONS)),
        traits=names_among(table, "traits", TRAITS),
        regeneration_stopped_by=names_among(table, "regeneration_stopped_by", TYPES),
        regenerates_from_zero=table.flag("regenerates_from_zero"),
        actions=actions,
        multiattacks=(*turn, *_routines(table, "multiattack", names)),
        legendary=_routines(table, "legendary", names),
        spellcasting=tuple(
            map(
                _spellcasting, table.sections("spellcasting", ("dc", "bonus", "spells", "slots", "caster_level", "per"))
            )
        ),
        ignored=(*_ignored(table), *left_out),
        riders=riders,
        line=table.choice("line", ("front", "back")),
        level=table.whole("level", 0, 1, 20),
        hit_dice=_hit_dice(table, limits),
        rage_damage=table.whole("rage_damage", 2, 0, LARGEST_BONUS),
        assumptions=tuple(table.texts("assumptions")),
    )
    alike: dict[str, Any] = {key: table.whole(key, 0, 0, MOST_USES) for key in _COUNTS}
    alike.update({key: names_among(table, key, _DEFENCE_NAMES) for key in _DEFENCES})
    return replace(creature, **alike)


def _read_actions(
    table: Section, limits: Limits
) -> tuple[tuple[Action, ...], list[Routine], tuple[Rider, ...], list[Ignored]]:
    """The actions; the routine that the `[[attack]]` tables make together; the riders; and what is left out."""
    keys = (*action_table.ACTION_KEYS, *action_table.UNMODELLED_ATTACK_KEYS)
    attacks = table.sections("attack", keys)
    sections = [*attacks, *table.sections("action", keys)]
    rules = RULES[table.choice("rules", EDITIONS, EDITIONS[0])]
    shared = list(named_features(table, rules))
    if shared and not any("bonus" in section for section in sections):
        table.forbid(["features"], "it makes no attack roll")
    actions: list[Action] = []
    ignored: list[Ignored] = []
    brought: list[tuple[dict[str, object], str]] = []
    for section, name in zip(sections, Section.names_of(sections, "attack"), strict=True):
        rider_keys, left_out = action_table.expand_features(section, name, shared, rules, limits)
        brought += [(each, name) for each in rider_keys]
        ignored += left_out
        actions.append(action_table.read_action(section, name, limits))
    _check_actions(actions, sections, len(attacks))

    rider_tables = table.sections("rider", (*action_table.RIDER_KEYS, *action_table.UNMODELLED_RIDER_KEYS))
    rider_names = Section.names_of(rider_tables, "rider")
    for feature in {str(each): each for each, _ in brought}.values():
        on = [name for each, name in brought if each == feature]
        rider_tables.append(Section({**feature, "on": on}, table.source, str(feature["name"]), None))
        rider_names.append(str(feature["name"]))
    riders = []
    for section, name in zip(rider_tables, rider_names, strict=True):
        rider, left_out = action_table.read_rider(
            section, name, [a.name for a in actions if a.bonus is not None], limits
        )
        _check_sharing(section, actions)
        riders.append(rider)
        ignored += left_out

    steps = tuple(action.name for action in actions[: len(attacks)])
    return tuple(actions), [Routine("Attack", steps)] * (len(steps) > 1), tuple(riders), list(dict.fromkeys(ignored))


def _check_actions(actions: Sequence[Action], sections: Sequence[Section], attacks: int) -> None:
    for place, (action, section) in enumerate(zip(actions, sections, strict=True)):
        _check_sharing(section, actions)
        if place < attacks:
            section.forbid(["takes"], "every [[attack]] is part of one action; write this as an [[action]]")
            section.forbid(["healing"], "an [[attack]] cannot heal; write this as an [[action]]")
            if action.bonus is None and action.save is None:
                raise section.error("It needs a `bonus` for an attack roll, or a `dc` for a saving throw.")
            if "conditions" not in section and "on_hit" not in section:
                section.require("damage")


def _check_sharing(section: Section, actions: Sequence[Action]) -> None:
    if "shares" in section:
        section.forbid(("recharge", "uses", "per_fight"), "it spends those of the action that it `shares` with")
        if not any(a.name == section.text("shares") and (a.recharge or a.uses is not None) for a in actions):
            raise section.error("It must be the name of an action that has `recharge` or `uses`.", "shares")


def _challenge(table: Section) -> Fraction | None:
    if "challenge" not in table:
        return None
    with table.blaming("challenge"):
        challenge = Fraction(parse_number(str(table.data["challenge"])))
    if not 0 <= challenge <= 100:
        raise table.error("It must be from 0 to 100.", "challenge")
    return challenge


def _hit_dice(table: Section, limits: Limits) -> tuple[Damage, ...]:
    dice = read_damage(table, "hit_dice", "", limits)
    if len(dice) > 1 or any(part.type or not part.count for part in dice):
        raise table.error('Expected dice of one size, and what each adds, as in "5d10+2".', "hit_dice")
    return dice


def _saves(table: Section) -> tuple[int, ...]:
    if not isinstance(table.data.get("save_bonus"), Mapping):
        return (table.whole("save_bonus", 0, -100, 100),) * len(ABILITIES)
    saves = Section(table.data["save_bonus"], table.source, "`save_bonus`", ABILITIES)
    return tuple(saves.whole(ability, 0, -100, 100) for ability in ABILITIES)


def _routines(table: Section, key: str, actions: Sequence[str]) -> tuple[Routine, ...]:
    routines = []
    for section in table.sections(key, ("name", "actions", "cost", "once_a_round", "different_targets")):
        steps = names_among(section, "actions", actions)
        if not 1 <= len(steps) <= MOST_STEPS:
            raise section.error(f"It needs from 1 to {MOST_STEPS} `actions`.")
        name = section.text("name") or (key.capitalize() if key == "multiattack" else steps[0])
        cost = section.whole("cost", 1, 1, MOST_USES)
        routines.append(Routine(name, steps, cost, section.flag("once_a_round"), section.flag("different_targets")))
    return tuple(routines)


def _spellcasting(section: Section) -> Spellcasting:
    section.require("dc", "bonus", "spells")
    listed, slots = section.data["spells"], section.data.get("slots", [])
    if not isinstance(slots, list | tuple) or len(slots) > 9:
        raise section.error("Expected up to nine numbers, from the first level up, such as [4, 3, 2].", "slots")
    section.data["spells"] = [
        {"name": each} if isinstance(each, str) else each
        for each in (listed if isinstance(listed, list | tuple) else [listed])
    ]
    return Spellcasting(
        section.whole("dc", 0, 0, LARGEST_BONUS),
        section.whole("bonus", 0, -LARGEST_BONUS, LARGEST_BONUS),
        tuple(map(_spell, section.sections("spells", ("name", "uses", "at_will", "level")))),
        tuple(Section({"slots": n}, section.source, section.place, None).whole("slots", 0, 0, 100) for n in slots),
        section.whole("caster_level", 1, 0, 30),
        section.choice("per", PERIODS, "day"),
    )


def _spell(section: Section) -> Spell:
    section.require("name")
    return Spell(
        section.text("name"),
        section.optional_whole("uses", 0, MOST_USES),
        section.flag("at_will"),
        section.optional_whole("level", 0, 9),
    )


def _ignored(table: Section) -> list[Ignored]:
    """`ignored` keeps their order, and `ignored_threats` marks some of them or adds more."""
    names, threats = table.texts("ignored"), table.texts("ignored_threats")
    marked = set(map(plain_name, threats))
    names += [name for name in threats if plain_name(name) not in map(plain_name, names)]
    return [Ignored(name, plain_name(name) in marked) for name in names]
