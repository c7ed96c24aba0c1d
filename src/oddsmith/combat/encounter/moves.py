"""Actions, saves and riders as the fields of the kernel's `Move`."""

import math
from collections.abc import Sequence
from typing import Any

from oddsmith.combat.creatures.action_table import WHENS
from oddsmith.combat.creatures.dice_text import TYPES
from oddsmith.combat.creatures.model import ABILITIES, CONDITIONS, UNTILS, Action, Damage, Rider, Save
from oddsmith.combat.damage import UNTYPED
from oddsmith.combat.encounter.kernel import layout as k
from oddsmith.combat.encounter.repertoire import average

Fields = dict[str, Any]

#: The feet of an area's size that each creature in it takes up.
FEET_EACH = {"cone": 10, "line": 30, "sphere": 5, "cube": 5, "around": 5}
#: An effect that reaches this far round its maker catches every foe, whatever the tactics.
EVERYWHERE = 30

#: The share of a victim's damage that each condition is thought to take away. It only guides choices.
_HINDRANCES = {"prone": 0.1, "poisoned": 0.3, "frightened": 0.3, "restrained": 0.4, "stunned": 1.0, "paralyzed": 1.2}
_TURNS_THAT_MATTER = 2
_AS_THEY_ARE = (
    *("times", "only_self", "only_held", "concentration", "ranged", "advantage", "disadvantage"),
    *("bonus_die", "best_of", "reroll_d20_up_to", "crit_range", "reroll_up_to", "die_minimum"),
)


def action_moves(action: Action) -> list[Fields]:
    """The action's own move, and then the rider for any save that follows it."""
    own = {key: getattr(action, key) for key in _AS_THEY_ARE} | _reach(action)
    own |= {
        "heals": bool(action.healing),
        "sustained": bool(action.sustained),
        "rolls_to_hit": action.bonus is not None,
        "bonus": action.bonus or 0,
        "crit_extra": _dice(action.crit_extra, UNTYPED),
        "miss_damage": _dice(action.miss_damage, UNTYPED),
    }
    hold = {
        "escape_dc": k.NO_DC if action.escape_dc is None else action.escape_dc,
        "grapple": action.grapple,
        "holds": action.holds or 0,
    }
    if action.save and action.bonus is None and not action.damage and not action.conditions:
        return [own | _save(action.save) | hold]
    own |= {"damage": _dice(action.healing or action.damage, UNTYPED), "dc": k.NO_DC}
    own |= _conditions(action.conditions, action.rounds, action.until)
    if action.save is None:
        return [own | hold]
    # A poison that comes with a grip outlasts it, so only one of the two is the hold.
    is_in_save = "restrained" in action.save.conditions or set(action.conditions) <= {"prone"}
    return [own, _save(action.save) | hold] if is_in_save else [own | hold, _save(action.save)]


def rider_move(rider: Rider) -> Fields:
    return {
        "damage": _dice(rider.damage, ""),
        "dc": k.NO_DC if rider.dc is None else rider.dc,
        "ability": ABILITIES.index(rider.ability) if rider.ability else 0,
        "on_save": ("none", "half", "full").index(rider.on_save),
        "vexes": rider.effect == "vex",
        "when": WHENS.index(rider.when),
        "crit_only": rider.spend == "crit only",
        "doubles": rider.doubles,
        "smite": rider.smite,
        "once_a_turn": rider.once_a_turn,
        **_conditions([rider.effect] if rider.effect in CONDITIONS else [], rider.rounds, rider.until),
    }


def _reach(action: Action) -> Fields:
    if action.area == "around" and action.feet >= EVERYWHERE:
        return {"targets": k.MOST_COMBATANTS}
    if not action.area:
        return {"targets": action.targets}
    return {"targets": 1, "room": math.ceil(action.feet / FEET_EACH[action.area]) or k.MOST_COMBATANTS}


def _save(save: Save) -> Fields:
    return {
        "damage": _dice(save.damage, UNTYPED),
        "dc": save.dc,
        "ability": ABILITIES.index(save.ability),
        "on_save": k.HALF_DAMAGE if save.half_on_save else k.NO_DAMAGE,
        "repeats": save.repeats,
        "immune_after": save.immune_after,
        **_conditions(save.conditions, save.rounds, save.until),
    }


def _conditions(conditions: Sequence[str], rounds: int | None, until: str) -> Fields:
    rounds = rounds or k.WHOLE_FIGHT
    # What ends as its victim's turn starts does not hinder that turn, though it may help others until then.
    turns = rounds - 0.75 * (UNTILS.index(until) == k.TARGET_STARTS)
    return {
        "conditions": k.mask_of(conditions, CONDITIONS),
        "rounds": rounds,
        "escape_dc": k.NO_DC,
        "until": UNTILS.index(until),
        "grip": max((_HINDRANCES[name] for name in conditions), default=0) * min(turns, _TURNS_THAT_MATTER),
    }


def _dice(damage: Sequence[Damage], default_type: str) -> Fields:
    types = [part.type or default_type for part in damage]
    return {
        "part_count": len(damage),
        "average": average(damage),
        "parts": [
            {"count": d.count, "sides": d.sides, "plus": d.flat, "type": TYPES.index(name) if name else k.WEAPON_TYPE}
            for d, name in zip(damage, types, strict=True)
        ],
    }
