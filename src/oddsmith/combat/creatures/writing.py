"""Creatures as plain data and as TOML, which `creature_file` reads back unchanged."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import MISSING, fields
from typing import Any

from oddsmith.combat.creatures.dice_text import damage_text
from oddsmith.combat.creatures.model import ABILITIES, Action, Creature, Damage, Rider, Save, Spell, Spellcasting

_WIDTH = 100
_FILE_KEYS = {"ability": "save", "actions": "action", "multiattacks": "multiattack", "riders": "rider"}
_TABLES = ("action", "on_hit", "rider", "multiattack", "legendary", "spellcasting")


def as_table(creature: Creature) -> dict[str, Any]:
    """What would stand under `[[creature]]`. Defaults are left out."""
    table = _given(creature)
    if "challenge" in table:
        challenge = table["challenge"]
        table["challenge"] = int(challenge) if challenge.denominator == 1 else str(challenge)
    if table.pop("saves", None):
        table["save_bonus"] = dict(zip(ABILITIES, creature.saves, strict=True))
    if creature.ignored:
        table["ignored"] = [each.name for each in creature.ignored]
    if threats := [each.name for each in creature.ignored if each.threat]:
        table["ignored_threats"] = threats
    parts = {
        "actions": list(map(_action, creature.actions)),
        "riders": list(map(_rider, creature.riders)),
        "multiattacks": list(map(_given, creature.multiattacks)),
        "legendary": list(map(_given, creature.legendary)),
        "spellcasting": list(map(_spellcasting, creature.spellcasting)),
    }
    return {_FILE_KEYS.get(key, key): value for key, value in (table | parts).items() if value != []}


def _given(part: Any) -> dict[str, Any]:
    """The fields that differ from their defaults."""
    table = {}
    for field in fields(part):
        value = getattr(part, field.name)
        if field.default is MISSING or value != field.default:
            is_damage = isinstance(value, tuple) and value and isinstance(value[0], Damage)
            table[field.name] = damage_text(value) if is_damage else list(value) if isinstance(value, tuple) else value
    return table


def _action(action: Action) -> dict[str, Any]:
    table = _given(action)
    if die := table.pop("bonus_die", 0):
        table["bonus_dice"] = f"{'-' * (die < 0)}1d{abs(die)}"
    if action.save is None:
        return table
    del table["save"]
    if table.keys() & {"bonus", "damage", "conditions", "rounds"}:
        return table | {"on_hit": _save(action.save)}
    return {"name": action.name} | _save(action.save) | table


def _save(save: Save) -> dict[str, Any]:
    table = {_FILE_KEYS.get(key, key): value for key, value in _given(save).items()}
    if table.pop("half_on_save", False) or save.damage:
        table["on_save"] = "half" if save.half_on_save else "none"
    return table


def _rider(rider: Rider) -> dict[str, Any]:
    table = {_FILE_KEYS.get(key, key): value for key, value in _given(rider).items()}
    if table.pop("once_a_turn", False):
        table["per_turn"] = 1
    if rider.dc is not None:
        table["on_save"] = rider.on_save
    table.pop("doubles", None)
    if rider.when == "crit" or rider.doubles != (rider.on_save == "full"):
        table["doubles"] = rider.doubles
    return table


def _spellcasting(casting: Spellcasting) -> dict[str, Any]:
    spells = [spell.name if spell == Spell(spell.name) else _given(spell) for spell in casting.spells]
    return _given(casting) | {"spells": spells}


def as_toml(creatures: Iterable[Creature]) -> str:
    """A creature file."""
    lines = ["format = 1"]
    for creature in creatures:
        lines += _lines("creature", as_table(creature), repeated=True)
    return "\n".join(lines) + "\n"


def _lines(path: str, table: Mapping[str, Any], repeated: bool) -> Iterator[str]:
    yield from ["", f"[[{path}]]"] if repeated else [f"[{path}]"]
    for key, value in table.items():
        if key not in _TABLES:
            line = f"{key} = {_value(value)}"
            if len(line) > _WIDTH and isinstance(value, list):
                yield from [f"{key} = [", *(f"    {_value(each)}," for each in value), "]"]
            else:
                yield line
    for key in _TABLES:
        value = table.get(key, [])
        for each in value if isinstance(value, list) else [value]:
            yield from _lines(f"{path}.{key}", each, repeated=isinstance(value, list))


def _value(value: object) -> str:
    match value:
        case bool() | int():
            return str(value).lower()
        case list():
            return f"[{', '.join(map(_value, value))}]"
        case dict():
            return "{ " + ", ".join(f"{key} = {_value(each)}" for key, each in value.items()) + " }"
    return '"' + "".join(map(_character, str(value))) + '"'


def _character(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    if "\ud800" <= character <= "\udfff":  # Half of a pair, which TOML has no way to write.
        return "\ufffd"
    return character if character.isprintable() else f"\\U{ord(character):08x}"
