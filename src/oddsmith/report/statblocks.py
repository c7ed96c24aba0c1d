"""Creatures as they were understood, in words and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from oddsmith import figures
from oddsmith.combat.creatures.dice_text import damage_text
from oddsmith.combat.creatures.model import (
    ABILITIES,
    UNTILS,
    Action,
    Creature,
    Rider,
    Routine,
    Save,
    Spell,
    Spellcasting,
)
from oddsmith.combat.creatures.writing import as_table
from oddsmith.errors import printable
from oddsmith.report.blocks import Listing, Printable
from oddsmith.report.screen import GAP, Screen


def as_json(creatures: Sequence[Creature]) -> dict[str, Any]:
    return {"creatures": [_creature_as_json(creature) for creature in creatures]}


def challenge_as_json(creature: Creature) -> float | None:
    challenge = creature.challenge
    return None if challenge is None else int(challenge) if challenge.denominator == 1 else float(challenge)


def _creature_as_json(creature: Creature) -> dict[str, Any]:
    """The usual figures laid out for scripts, and under `table` all that a creature file would have."""
    challenge = challenge_as_json(creature)
    return {
        "name": creature.name,
        "ac": creature.ac,
        "hp": creature.hp,
        "challenge": challenge,
        "xp": creature.xp,
        "attacks": [_action_as_json(action) for action in creature.actions if action.bonus is not None],
        "save_actions": [
            _action_as_json(action) for action in creature.actions if action.bonus is None and action.save
        ],
        "multiattack": [list(routine.actions) for routine in creature.multiattacks],
        "ignored": [each.name for each in creature.ignored],
        "ignored_threats": [each.name for each in creature.ignored if each.threat],
        "assumptions": list(creature.all_assumptions),
        "table": as_table(creature) | ({} if challenge is None else {"challenge": challenge}),
    }


def _action_as_json(action: Action) -> dict[str, Any]:
    save = action.save and {
        "dc": action.save.dc,
        "ability": action.save.ability,
        "damage": damage_text(action.save.damage),
        "half_on_save": action.save.half_on_save,
        "conditions": list(action.save.conditions),
    }
    if action.bonus is None:
        return {"name": action.name, **(save or {}), "recharge": action.recharge}
    attack = {"name": action.name, "bonus": action.bonus, "damage": damage_text(action.damage)}
    return attack | ({"save": save} if save else {})


def as_text(creatures: Sequence[Creature], screen: Screen) -> Iterator[str]:
    for place, creature in enumerate(creatures):
        yield from [""] * (place > 0)
        yield from screen.wrap(_heading(creature))
        for line in _facts(creature):
            yield from screen.wrap(GAP + line, GAP * 3)
        for title, items in _listings(creature):
            yield from [GAP + title] * bool(items)
            for item in items:
                yield from screen.wrap(f"{GAP * 2}- {item}", GAP * 3)
    if len(creatures) > 1:
        threatening = sum(any(each.threat for each in creature.ignored) for creature in creatures)
        yield ""
        warning = f" For {threatening:,} of them, a main threat is not modelled." * bool(threatening)
        yield from screen.wrap(f"Read {len(creatures):,} creatures.{warning}")


def blocks(creature: Creature) -> list[Printable]:
    return [Listing(_heading(creature), list(_facts(creature))), *_listings(creature)]


def _listings(creature: Creature) -> list[Listing]:
    actions = [*_routines(creature), *map(_action, creature.actions), *map(_rider, creature.riders)]
    return [
        Listing("Actions", actions or ["none"]),
        Listing(f"Legendary actions, {creature.legendary_actions} a round", list(map(_legendary, creature.legendary))),
        Listing("Spells", list(map(_spellcasting, creature.spellcasting))),
        Listing("Not modelled, and could decide a fight", [each.name for each in creature.ignored if each.threat]),
        Listing("Not modelled", [each.name for each in creature.ignored if not each.threat]),
        Listing("Assumptions", list(creature.all_assumptions)),
    ]


def _heading(creature: Creature) -> str:
    if creature.level:
        rating = f"level {creature.level}"
    else:
        challenge = "not given" if creature.challenge is None else figures.fraction(creature.challenge)
        rating = f"challenge {challenge}, {creature.xp:,} XP"
    return printable(f"{creature.name} ({', '.join(filter(None, [creature.type, rating]))})")


def _facts(creature: Creature) -> Iterator[str]:
    yield f"AC {creature.ac}, {creature.hp:,} HP, initiative {creature.initiative:+}"
    saves = (f"{name.title()} {bonus:+}" for name, bonus in zip(ABILITIES, creature.saves, strict=True))
    lists = {
        "Saves": list(saves),
        "Resists": creature.resistance,
        "Immune to": (*creature.immunity, *creature.condition_immunity),
        "Vulnerable to": creature.vulnerability,
        "Traits": list(_traits(creature)),
    }
    yield from (f"{title}: {', '.join(items)}" for title, items in lists.items() if items)


def _traits(creature: Creature) -> Iterator[str]:
    yield from creature.traits
    if creature.legendary_resistance:
        yield f"legendary resistance ({creature.legendary_resistance} a day)"
    if creature.regeneration:
        stopped = " or ".join(creature.regeneration_stopped_by)
        terms = [f"{creature.regeneration} HP a turn", "even from 0" * creature.regenerates_from_zero]
        yield f"regeneration ({'; '.join(filter(None, [*terms, stopped and f'stopped by {stopped}']))})"
    for name, uses in (("rage", creature.rage), ("action surge", creature.action_surge)):
        yield from [f"{name} ({figures.plural(uses, 'use')})"] * bool(uses)


def _routines(creature: Creature) -> list[str]:
    ways: dict[str, list[str]] = {}
    for routine in creature.multiattacks:
        ways.setdefault(routine.name, []).append(_steps(routine))
    return [f"{name}: {'; or '.join(steps)}" for name, steps in ways.items()]


def _steps(routine: Routine) -> str:
    steps = (name if count == 1 else f"{count} x {name}" for name, count in Counter(routine.actions).items())
    return _titled(", ".join(steps), ["at different targets" * routine.different_targets])


def _legendary(routine: Routine) -> str:
    terms = [f"costs {routine.cost}" * (routine.cost > 1), "once a round" * routine.once_a_round]
    return f"{_titled(routine.name, terms)}: {_steps(routine)}"


def _titled(name: str, terms: Sequence[str]) -> str:
    return f"{name} ({', '.join(filter(None, terms))})" if any(terms) else name


def _action(action: Action) -> str:
    terms = [
        f"recharge {action.recharge}{'-6' * (action.recharge < 6)}" if action.recharge else "",
        f"{action.uses} a {action.per}" if action.uses is not None else "",
        action.shares and f"spends {action.shares}",
        {"action": "", "nothing": "not taken by itself"}.get(action.takes, action.takes),
    ]
    aim = [
        f"{action.bonus:+} to hit{' at range' * action.ranged}" if action.bonus is not None else "",
        f"within {action.feet} feet"
        if action.area == "around"
        else action.area and f"{action.feet}-foot {action.area}",
        f"{action.targets} targets" * (action.targets > 1),
        f"{action.times} times" * (action.times > 1),
        damage_text(action.damage),
        f"heals {damage_text(action.healing)}" if action.healing else "",
        _conditions(action.conditions, action.rounds, action.until),
    ]
    parts = [
        ", ".join(filter(None, aim)),
        _save(action.save) if action.save else "",
        _hold(action),
    ]
    return f"{_titled(action.name, terms)}: {'; '.join(filter(None, parts)) or 'no effect'}"


def _hold(action: Action) -> str:
    """Nobody tries to escape a grapple, so its DC is not shown."""
    escape = "" if action.escape_dc is None else f"escape DC {action.escape_dc}"
    terms = [
        "while it grapples" if action.grapple else escape,
        f"{action.holds} at a time" if action.holds else "",
        "and then no other target" * action.only_held,
    ]
    return ", ".join(filter(None, terms))


def _save(save: Save) -> str:
    failure = " and ".join(
        filter(None, [damage_text(save.damage), _conditions(save.conditions, save.rounds, save.until)])
    )
    terms = [
        "half on a success" * save.half_on_save,
        "repeated each turn" * save.repeats,
        "immune after a success" * save.immune_after,
    ]
    return _titled(f"DC {save.dc} {save.ability.title()} save or {failure}", terms)


def _conditions(names: Sequence[str], rounds: int | None, until: str) -> str:
    if not (names and rounds):
        return " and ".join(names)
    length = f"for {figures.plural(rounds, 'round')}"
    if until != UNTILS[0]:
        length = f"until the {until.replace('turn', 'next turn')}" if rounds == 1 else f"{length}, until the {until}"
    return f"{' and '.join(names)} {length}"


def _rider(rider: Rider) -> str:
    terms = ["once a turn" * rider.once_a_turn, f"{rider.uses} a {rider.per}" if rider.uses is not None else ""]
    effect = " and ".join(
        filter(None, [damage_text(rider.damage), _conditions(rider.effect.split(), rider.rounds, rider.until)])
    )
    save = f", DC {rider.dc} {rider.ability.title()} save" if rider.dc is not None else ""
    attacks = f" ({' or '.join(rider.on)})" if rider.on else ""
    return f"{_titled(rider.name, terms)}: {effect} on a {rider.when}{attacks}{save}"


def _spellcasting(casting: Spellcasting) -> str:
    slots = f", slots {'/'.join(map(str, casting.slots))}" if casting.slots else ""
    return f"DC {casting.dc}, {casting.bonus:+} to hit{slots}: {', '.join(map(_spell, casting.spells))}"


def _spell(spell: Spell) -> str:
    terms = [f"level {spell.level}" if spell.level else "", f"{spell.uses} a day" if spell.uses else ""]
    return _titled(spell.name, [*terms, "at will" * spell.at_will])
