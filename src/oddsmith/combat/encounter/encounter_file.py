"""Reads an encounter, from a file, from TOML text or from a mapping with the same keys."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from oddsmith.combat.creatures.creature_file import CREATURE_KEYS, EDITIONS, read_creature
from oddsmith.combat.creatures.model import Creature
from oddsmith.combat.encounter.kernel.layout import MOST_STAGES
from oddsmith.combat.encounter.lineup import Catalogue
from oddsmith.combat.encounter.model import RESTS, SIDES, Encounter, Fight, Group
from oddsmith.combat.encounter.tactics import Tactics, read_tactics
from oddsmith.combat.statblocks import parse_creatures
from oddsmith.documents import Section, parse_toml, read_toml
from oddsmith.limits import DEFAULT_LIMITS, Limits, check, checked

_MOST_ROUNDS = 1000
_TACTICS_KEYS = ("tactics", "party_tactics")
_SETTINGS = ("party", "monsters", "surprised", "rules", "round_limit", "creatures", "statblocks")
ENCOUNTER_KEYS = ("format", *_SETTINGS, *_TACTICS_KEYS, "character", "creature", "fight")
FIGHT_KEYS = ("name", "monsters", "surprised", "rest")
_HOMES = {
    **dict.fromkeys(CREATURE_KEYS, "under [[character]] or [[creature]]"),
    **dict.fromkeys(Tactics._fields, "under [tactics] or [party_tactics]"),
    **dict.fromkeys(_SETTINGS, "at the top, before any table"),
    "rest": "under the [[fight]] that it follows",
}


def read_encounter(path: str | PathLike[str], *, limits: Limits = DEFAULT_LIMITS, **changes: Any) -> Encounter:
    """The encounter in a TOML file, which may name other files. `changes` replace settings and add tactics."""
    data, source = read_toml(path, checked(limits))
    return build_encounter(data, source, Path(path).parent, changes, limits)


def make_encounter(description: str | Mapping[str, Any], *, limits: Limits = DEFAULT_LIMITS) -> Encounter:
    """The encounter in TOML text, or in a mapping with the same keys. It reads no file, whatever it is told.

    >>> make_encounter({"party": "fighter:5", "monsters": "3 orcs"}).monsters[0].count
    3
    """
    data = parse_toml(description, "The encounter", checked(limits)) if isinstance(description, str) else description
    return build_encounter(data, "The encounter", None, {}, checked(limits))


def build_encounter(
    data: object, source: str, folder: Path | None, changes: Mapping[str, Any], limits: Limits
) -> Encounter:
    """Files in `data` are found from `folder`, and those in `changes` from here. With None, none is read."""
    top = Section(data, source, "", ENCOUNTER_KEYS, _HOMES)
    changed = Section(changes, "", "", (*_SETTINGS, *_TACTICS_KEYS))
    reader = _Reader(top, changed, folder, limits)
    reader.learn_creatures()
    party, left_out = reader.party()
    return Encounter(
        party,
        reader.fights(),
        reader.tactics("tactics"),
        reader.tactics("party_tactics"),
        reader.rules,
        reader.holder("round_limit").whole("round_limit", 100, 1, _MOST_ROUNDS),
        limits,
        left_out,
    )


class _Reader:
    def __init__(self, top: Section, changed: Section, folder: Path | None, limits: Limits):
        self._top, self._changed, self._folder, self._limits = top, changed, folder, limits
        self.rules = self.holder("rules").choice("rules", EDITIONS, EDITIONS[0])
        self._catalogue = Catalogue(limits, self.rules)

    def holder(self, key: str) -> Section:
        return self._changed if key in self._changed else self._top

    def _folder_of(self, section: Section) -> Path | None:
        return Path() if self._folder is not None and section is self._changed else self._folder

    def learn_creatures(self) -> None:
        """Of two with one name, that which is learnt later is used."""
        for section in (self._top, self._changed):
            for file in section.texts("creatures"):
                with section.blaming("creatures"):
                    self._catalogue.own[:0] = self._catalogue.read(file, self._folder_of(section))
            for text in filter(str.strip, section.texts("statblocks")):
                self._catalogue.own[:0] = parse_creatures(text, "The stat blocks", self._limits)
        for table in self._top.sections("creature", (*CREATURE_KEYS, "preset")):
            self._catalogue.own.insert(0, self._creature(table))

    def _creature(self, table: Section) -> Creature:
        if "preset" in table:
            table.forbid(["level"], 'a preset has its own level, as in preset = "fighter:5"')
            preset = table.text("preset")
            with table.blaming("preset"):
                base = self._catalogue.table_of(preset)
            if changed := [key for key in table.data if key not in ("preset", "name")]:
                base["assumptions"] = [
                    *base.get("assumptions", []),
                    f"Changed from {base['name']}: {', '.join(changed)}.",
                ]
            if isinstance(table.data.get("save_bonus"), Mapping):
                table.data["save_bonus"] = {**base.get("save_bonus", {}), **table.data["save_bonus"]}
            if "ac" in table:
                base.pop("spell_ac", None)
            table.data = base | table.data
        table.data.setdefault("rules", self.rules)
        return read_creature(table, self._limits)

    def _groups(self, section: Section, key: str) -> list[Group]:
        texts = section.texts(key)
        with section.blaming(key):
            check(self._limits, "length", sum(map(len, texts)))
            return self._catalogue.groups(texts, self._folder_of(section), is_party=key == "party")

    def party(self) -> tuple[tuple[Group, ...], tuple[str, ...]]:
        """The party, and the names of the characters whom a change of it leaves out."""
        characters = []
        for table in self._top.sections("character", (*CREATURE_KEYS, "preset")):
            if "preset" not in table:
                table.require("level")
                table.data.setdefault("type", "humanoid")
            characters.append(self._creature(table))
        self._catalogue.own[:0] = characters
        party = self._groups(self.holder("party"), "party")
        named = [group.creature for group in party]
        unnamed = [character for character in characters if character not in named]
        if "party" not in self._changed:
            party, unnamed = [*party, *map(Group, unnamed)], []
        if not party:
            hint = 'Name it, as in party = "fighter:5, cleric:5" or with --party, or add a [[character]].'
            raise self._top.error("There is no party.", hint=hint)
        return tuple(party), tuple(character.name for character in unnamed)

    def fights(self) -> tuple[Fight, ...]:
        tables = self._top.sections("fight", FIGHT_KEYS)
        if not tables:
            monsters = tuple(self._groups(self.holder("monsters"), "monsters"))
            return (Fight("Fight", monsters, _surprised(self.holder("surprised"))),)
        for section in (self._top, self._changed):
            section.forbid(("monsters", "surprised"), "each [[fight]] has its own")
        if len(tables) > MOST_STAGES:
            raise self._top.error(f"There can be {MOST_STAGES} fights in a row at most.", "fight")
        if tables[-1].choice("rest", RESTS, "none") != "none":
            tables[-1].forbid(["rest"], "a rest comes after its fight, and no fight follows this one")
        fights = []
        for table, name in zip(tables, Section.names_of(tables, "Fight"), strict=True):
            if not (monsters := tuple(self._groups(table, "monsters"))):
                raise table.error("It has no `monsters`.")
            fights.append(Fight(name, monsters, _surprised(table), table.choice("rest", RESTS, "none")))
        return tuple(fights)

    def tactics(self, key: str) -> dict[str, Any]:
        tables = [*self._top.sections(key, Tactics._fields), *self._changed.sections(key, Tactics._fields)]
        return {tactic: value for table in tables for tactic, value in read_tactics(table).items()}


def _surprised(section: Section) -> str:
    side = section.choice("surprised", (*SIDES, "none"), "none")
    return "" if side == "none" else side
