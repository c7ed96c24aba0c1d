"""Named features, each written with the keys that a turn file could use itself.

In a value, `{dice}` and `{sides}` come from the feature's name ("deadly d8"), `{modifier}` is the
attack's ability modifier, and `{dc}` and `{adds bonus}` give its mastery DC.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

_NOTHING: Mapping[str, object] = MappingProxyType({})


class Preset(NamedTuple):
    attack: Mapping[str, object] = _NOTHING
    rider: Mapping[str, object] = _NOTHING
    remark: str = ""
    takes_dice: bool = False


_ONCE_AT_BEST = {"per_turn": 1, "spend": "best"}
_POWER_ATTACK = Preset({"bonus_dice": "-5"}, rider={"damage": "10"})

FEATURES = {
    "bless": Preset({"bonus_dice": "1d4"}),
    "bane": Preset({"bonus_dice": "-1d4"}),
    "elven accuracy": Preset({"best_of": 3}),
    "halfling luck": Preset({"reroll_d20_up_to": 1}),
    "improved critical": Preset({"crit_range": 19}),
    "superior critical": Preset({"crit_range": 18}),
    "great weapon fighting 2014": Preset({"reroll_up_to": 2}),
    "great weapon fighting 2024": Preset({"die_minimum": 3}),
    "great weapon master 2014": _POWER_ATTACK._replace(
        remark="Great weapon master always takes -5 for +10. For its bonus attack after a crit, add hew."
    ),
    "sharpshooter 2014": _POWER_ATTACK._replace(remark="Sharpshooter always takes -5 for +10."),
    "savage attacker": Preset(rider={"roll_twice": True, **_ONCE_AT_BEST}),
    "hew": Preset(
        rider={"when": "crit", "attack": "{attack}", "per_turn": 1},
        remark="Hew triggers only on a crit, not on dropping a creature, and assumes that the bonus action is free.",
    ),
    "hunter's mark": Preset(rider={"damage": "1d6{mark type}"}, remark="Hunter's mark is already on the target."),
    "hex": Preset(rider={"damage": "1d6 necrotic"}, remark="Hex is already on the target."),
    "sneak attack": Preset(
        rider={"when": "hit without disadvantage", "damage": "{dice}", **_ONCE_AT_BEST},
        remark="Sneak attack assumes an ally beside the target.",
        takes_dice=True,
    ),
    "divine smite": Preset(
        rider={"damage": "{dice} radiant", **_ONCE_AT_BEST},
        remark="Divine smite has one spell slot in every turn; write it as a rider with per_fight to count slots.",
        takes_dice=True,
    ),
    "agile": Preset({"multiple_attack_penalty": 4}),
    "keen": Preset({"crit_range": 19, "crit_needs_hit": True}),
    "deadly": Preset({"crit_extra": "{dice}"}, takes_dice=True),
    "fatal": Preset({"crit_die": "{sides}", "crit_extra": "1d{sides}"}, takes_dice=True),
}

#: Features whose plain name means the version of the rules in use.
BY_EDITION = ("great weapon fighting", "great weapon master", "sharpshooter")

#: Features that no preset can stand for, each with what to write in its place.
SPELLED_OUT = {
    "great weapon master 2024": 'Add your proficiency bonus to the damage, and the feature "hew".',
    "sharpshooter 2024": "It changes no roll that a turn knows of; leave it out.",
}

MASTERIES = {
    "vex": Preset(rider={"effect": "vex"}, remark="Vex follows every hit, even one that deals no damage."),
    "topple": Preset(
        rider={"effect": "prone", "dc": "{dc}", "dc_adds_bonus": "{adds bonus}", "save": "con"},
        remark="Topple's DC is 8 + the attack bonus, unless `mastery_dc` gives it.",
    ),
    "graze": Preset(
        {"miss_damage": "{modifier}"},
        remark="Graze deals {modifier} (`modifier`, by default the flat part of the weapon's damage).",
    ),
    "nick": Preset(remark="Ignored nick, which only frees the bonus action: list each attack that is made."),
    **{
        name: Preset(remark=f"Ignored {name}, which adds no damage but could hinder the foe.")
        for name in ("push", "sap", "slow")
    },
}

EFFECTS: Mapping[str, Mapping[str, object]] = {
    "vex": {"advantage": True, "lasts": "next attack"},
    "prone": {"advantage": True, "ranged_disadvantage": True, "lasts": "turn"},
    "off-guard": {"ac": -2, "lasts": "turn"},
}
