"""A duel: fighters with numbered stats that can be changed one at a time."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from oddsmith.combat.amounts import Amount
from oddsmith.combat.attack.model import Attack, Turn
from oddsmith.combat.attack.questions import shifted
from oddsmith.combat.attack.turn_file import build_turn
from oddsmith.combat.exchange import Fighter
from oddsmith.documents import Section, nearest, plain_name
from oddsmith.errors import OddsmithError, excerpt
from oddsmith.limits import Limits
from oddsmith.numeric import Number, between, shown

EXCHANGE = "exchange"
RATES = ("accuracy", "crit", "dodge")

_MOST = 10**6

#: The least and the most that each stat can be.
RANGES = {
    "hp": (1, _MOST),
    "strength": (0, 10_000),
    **dict.fromkeys(RATES, (0, 100)),
    **dict.fromkeys(("ac", "initiative", "bonus", "dc", "damage"), (-1000, 1000)),
    "regeneration": (0, _MOST),
}


class Duelist(NamedTuple):
    name: str
    stats: Mapping[str, Number]
    guard: bool = False
    #: For a d20 fighter: its keys of a turn file, and those of a target.
    turn: Mapping[str, Any] = {}
    target: Mapping[str, Any] = {}

    def as_fighter(self) -> Fighter:
        hp, strength = int(self.stats["hp"]), int(self.stats["strength"])
        return Fighter(hp, strength, self.stats["accuracy"], self.stats["crit"], self.stats["dodge"], self.guard)


class Stat(NamedTuple):
    fighter: int
    name: str


class Duel(NamedTuple):
    """Two fighters or a roster. Make one with `read_duel` or `make_duel`."""

    source: str
    rules: str
    fighters: tuple[Duelist, ...]
    limits: Limits

    def stat(self, text: str) -> Stat:
        """The stat that a text such as "Bram.hp" names."""
        known = {self.name_of(stat): stat for stat in self.stats}
        for name, stat in known.items():
            if isinstance(text, str) and plain_name(name) == plain_name(text):
                return stat
        raise OddsmithError(f"There is no stat {shown(text)}.", hint=nearest(str(text), known))

    @property
    def stats(self) -> list[Stat]:
        return [Stat(index, name) for index, fighter in enumerate(self.fighters) for name in fighter.stats]

    def name_of(self, stat: Stat) -> str:
        return f"{self.fighters[stat.fighter].name}.{stat.name}"

    def value_of(self, stat: Stat) -> Number:
        return self.fighters[stat.fighter].stats[stat.name]

    def with_stat(self, stat: Stat, value: Number | float) -> "Duel":
        number = between(value, name := excerpt(self.name_of(stat)), *RANGES[stat.name])
        if stat.name not in RATES and number.denominator != 1:
            raise OddsmithError(f"{name} must be a whole number, not {shown(value)}.")
        fighters = list(self.fighters)
        fighter = fighters[stat.fighter]
        fighters[stat.fighter] = fighter._replace(stats={**fighter.stats, stat.name: number})
        return self._replace(fighters=tuple(fighters))

    def turn_of(self, side: int) -> Turn:
        """A d20 fighter's turn against the other of two, with both fighters' stats as they now stand."""
        fighter, foe = self.fighters[side], self.fighters[1 - side]
        target = {**foe.target, "name": foe.name, **{key: foe.stats[key] for key in ("hp", "ac", "regeneration")}}
        turn = self.bare_turn(fighter, target)
        name, number = aim_of(turn)
        turn = shifted(turn, int(fighter.stats[name]) - number)
        more = Amount((), int(fighter.stats["damage"]) - turn.attacks[0].damage[0].amount.flat)
        return turn._replace(attacks=tuple(_with_more_damage(attack, more) for attack in turn.attacks))

    def bare_turn(self, fighter: Duelist, target: Mapping[str, Any]) -> Turn:
        data = {**fighter.turn, "rules": self.rules, "target": target}
        pair = f"{fighter.name} against {target['name']}"
        try:
            return build_turn(data, f"{self.source}, {pair}", fighter.name, {}, self.limits)
        except OddsmithError as error:
            if error.origin and error.origin.table == "[target]":  # A duel has none: its keys are the foe's own.
                _, key, problem = error.origin
                error.message = Section({}, self.source, target["name"], ()).error(problem, key).message
            raise


def aim_of(turn: Turn) -> tuple[str, int]:
    """The stat that lands the turn's damage: its first attack bonus or, with no attack roll, its first DC."""
    if turn.rolls_to_hit:
        return "bonus", next(attack.bonus.flat for attack in turn.attacks if not attack.save)
    return "dc", turn.saves[0].dc


def _with_more_damage(attack: Attack, more: Amount) -> Attack:
    damage, crit_damage = (
        tuple(part._replace(amount=part.amount.plus(more)) if part.weapon else part for part in parts)
        for parts in (attack.damage, attack.crit_damage)
    )
    return attack._replace(damage=damage, crit_damage=crit_damage)
