"""Reads a duel, from a file, from TOML text or from a mapping with the same keys."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

from oddsmith.combat.attack.model import RULES
from oddsmith.combat.attack.target_table import TARGET_KEYS
from oddsmith.combat.duel.model import EXCHANGE, RANGES, RATES, Duel, Duelist, aim_of
from oddsmith.documents import Section, parse_toml, read_toml
from oddsmith.limits import DEFAULT_LIMITS, Limits, checked
from oddsmith.numeric import Number

_EXCHANGE_KEYS = ("name", "hp", "strength", *RATES, "guard")
_TURN_KEYS = ("attack", "rider", "effect", "features", "rounds", "damage_types")
_DEFENCE_KEYS = tuple(key for key in TARGET_KEYS if key not in ("name", "count", "hp", "ac", "regeneration"))
_D20_KEYS = ("name", "hp", "ac", "initiative", "regeneration", *_TURN_KEYS, *_DEFENCE_KEYS)
_MOST_FIGHTERS = 50


def read_duel(path: str | PathLike[str], *, limits: Limits = DEFAULT_LIMITS) -> Duel:
    """The duel in a TOML file."""
    return _build(*read_toml(path, checked(limits)), limits)


def make_duel(description: str | Mapping[str, Any], *, limits: Limits = DEFAULT_LIMITS) -> Duel:
    """The duel in TOML text, or in a mapping with the same keys."""
    data = parse_toml(description, "The duel", checked(limits)) if isinstance(description, str) else description
    return _build(data, "The duel", checked(limits))


def _build(data: object, source: str, limits: Limits) -> Duel:
    top = Section(data, source, "", ("format", "rules", "fighter"))
    has_attacks = any("attack" in table for table in top.sections("fighter", None))
    rules = top.choice("rules", (EXCHANGE, *RULES), "5e-2024" if has_attacks else EXCHANGE)
    tables = top.sections("fighter", _EXCHANGE_KEYS if rules == EXCHANGE else _D20_KEYS)
    if not 2 <= len(tables) <= _MOST_FIGHTERS:
        raise top.error(
            f"A duel needs 2 to {_MOST_FIGHTERS} [[fighter]] tables, and there are {len(tables)}.", "fighter"
        )
    read = _exchange_fighter if rules == EXCHANGE else _d20_fighter
    duel = Duel(source, rules, tuple(map(read, tables, Section.names_of(tables, "fighter"))), limits)
    return (
        duel if rules == EXCHANGE else duel._replace(fighters=tuple(_with_attack_stats(duel, f) for f in duel.fighters))
    )


def _exchange_fighter(table: Section, name: str) -> Duelist:
    table.require("hp", "strength", *RATES)
    stats: dict[str, Number] = {key: table.whole(key, 0, *RANGES[key]) for key in ("hp", "strength")}
    return Duelist(name, stats | {key: table.rate(key) for key in RATES}, table.flag("guard"))


def _d20_fighter(table: Section, name: str) -> Duelist:
    table.require("hp", "ac", "attack")
    stats = {key: table.whole(key, 0, *RANGES[key]) for key in ("hp", "ac", "initiative", "regeneration")}
    turn, target = ({key: table.data[key] for key in keys if key in table} for keys in (_TURN_KEYS, _DEFENCE_KEYS))
    return Duelist(name, stats, turn=turn, target=target)


def _with_attack_stats(duel: Duel, fighter: Duelist) -> Duelist:
    """Its turn is read against every foe, so that any fault is found now."""
    turn, *_ = (
        duel.bare_turn(fighter, {**foe.target, "name": foe.name}) for foe in duel.fighters if foe is not fighter
    )
    aim, number = aim_of(turn)
    return fighter._replace(stats={**fighter.stats, aim: number, "damage": turn.attacks[0].damage[0].amount.flat})
