"""Reads a whole turn, from a file, from TOML text or from a mapping with the same keys."""

from collections.abc import Mapping
from os import PathLike
from os.path import basename, splitext
from typing import Any

from oddsmith.combat.attack.attack_table import ATTACK_KEYS, MOST_TIMES, Context, read_attack
from oddsmith.combat.attack.features import Feature, named_features
from oddsmith.combat.attack.model import RULES, Attack, Turn
from oddsmith.combat.attack.rider_table import EFFECT_KEYS, RIDER_KEYS, read_effect, read_rider
from oddsmith.combat.attack.target_table import TARGET_KEYS, read_target, separate_resistances
from oddsmith.combat.typed_damage import DAMAGE_TYPES
from oddsmith.documents import Section, parse_toml, plain_name, read_toml
from oddsmith.limits import DEFAULT_LIMITS, Limits, checked

_TURN_SETTINGS = ("name", "rules", "rounds", "features")
_TURN_KEYS = ("format", *_TURN_SETTINGS, "damage_types", "attack", "rider", "effect", "target")
_HOMES = {
    **dict.fromkeys(EFFECT_KEYS, "under [[effect]]"),
    **dict.fromkeys(RIDER_KEYS, "under [[rider]]"),
    **dict.fromkeys(ATTACK_KEYS, "under [[attack]]"),
    **dict.fromkeys(TARGET_KEYS, "under [target]"),
    **dict.fromkeys(_TURN_SETTINGS, "at the top, before any table"),
    **dict.fromkeys(("advantage", "disadvantage"), "under [[attack]], or under the [[effect]] that a rider causes"),
}
_ATTACK_SETTINGS = ("advantage", "disadvantage", "crit_range")

#: The keys that can be changed from outside a file.
CHANGES = tuple(dict.fromkeys((*_TURN_SETTINGS, *_ATTACK_SETTINGS, *TARGET_KEYS)))


def read_turn(path: str | PathLike[str], *, limits: Limits = DEFAULT_LIMITS, **changes: Any) -> Turn:
    """The turn in a TOML file. `changes` are as for `make_turn`."""
    data, source = read_toml(path, checked(limits))
    return build_turn(data, source, splitext(basename(source))[0], changes, limits)  # noqa: PTH119, PTH122


def make_turn(description: str | Mapping[str, Any], *, limits: Limits = DEFAULT_LIMITS, **changes: Any) -> Turn:
    """The turn in TOML text, or in a mapping with the same keys.

    `changes` replace any key of the target, `name`, `rules` or `rounds`; set `advantage`, `disadvantage`
    or `crit_range` on every attack roll; and add `features`.

    >>> make_turn({"attack": {"bonus": 7, "damage": "1d8+4"}}, ac=15).target.ac
    15
    """
    data = parse_toml(description, "The turn", checked(limits)) if isinstance(description, str) else description
    return build_turn(data, "The turn", "turn", changes, checked(limits))


def build_turn(data: object, source: str, name: str, changes: Mapping[str, Any], limits: Limits) -> Turn:
    top = Section(data, source, "", _TURN_KEYS, _HOMES)
    attack_tables = top.sections("attack", ATTACK_KEYS)
    target_tables = top.sections("target", TARGET_KEYS) or [Section({}, source, "[target]", TARGET_KEYS)]
    if not attack_tables:
        raise top.error("There is no [[attack]].", hint="A turn needs at least one, with a bonus and damage.")
    for table in target_tables:
        separate_resistances(table)
    _apply_changes(changes, top, attack_tables, target_tables)

    rules = RULES[top.choice("rules", RULES, "5e-2024")]
    context = Context(rules, (*DAMAGE_TYPES, *map(plain_name, top.texts("damage_types"))), limits, [])
    attacks, feature_riders = _read_attacks(top, attack_tables, context)
    effect_tables = top.sections("effect", EFFECT_KEYS)
    effects = list(map(read_effect, effect_tables))
    Section.names_of(effect_tables, "effect")
    rider_tables = [*top.sections("rider", RIDER_KEYS), *feature_riders]
    riders = [
        read_rider(table, rider_name, attacks, effects, context)
        for table, rider_name in zip(rider_tables, Section.names_of(rider_tables, "rider"), strict=True)
    ]
    targets = [
        read_target(table, "the target" if len(target_tables) == 1 else f"target {number}", context)
        for number, table in enumerate(target_tables, 1)
    ]
    turn = Turn(
        top.text("name") or name,
        rules,
        tuple(attacks),
        tuple(riders),
        tuple(effects),
        tuple(targets),
        top.whole("rounds", 1, 1, MOST_TIMES),
        tuple(dict.fromkeys(context.remarks)),
        limits,
    )
    _check_whole(turn, top, target_tables)
    return turn


def _apply_changes(changes: Mapping[str, Any], top: Section, attacks: list[Section], targets: list[Section]) -> None:
    given = Section(changes, top.source, "the changes", CHANGES)
    separate_resistances(given)
    for key, value in given.data.items():
        tables = [top] if key in _TURN_SETTINGS else targets
        if key in _ATTACK_SETTINGS:
            tables = [table for table in attacks if "dc" not in table] or attacks
        for table in tables:
            table.data[key] = [*top.texts(key), *given.texts(key)] if key == "features" else value


def _read_attacks(top: Section, tables: list[Section], context: Context) -> tuple[list[Attack], list[Section]]:
    """The attacks, and the tables of the riders that their features bring."""
    if all("dc" in table for table in tables):
        top.forbid(["features"] * bool(top.texts("features")), "features apply to attack rolls, and there is none")
    shared = list(named_features(top, context.rules))
    attacks: list[Attack] = []
    riders: dict[object, tuple[Feature, list[str]]] = {}
    for table, name in zip(tables, Section.names_of(tables, "attack"), strict=True):
        attack, features = read_attack(table, name, shared, context)
        attacks.append(attack)
        for feature in features:
            # A feature with a limit is one rider for all its attacks, so that they share the limit.
            keys = feature.filled(feature.preset.rider)
            identity = feature.name if "per_turn" in keys else (feature.name, *keys.items())
            first, names = riders.setdefault(identity, (feature, []))
            if first.filled(first.preset.rider) != keys:
                raise table.error(f"{feature.name} differs between attacks.", hint="Give it to just one of them.")
            names.append(name)
    kinds = [feature.name for feature, _ in riders.values()]
    return attacks, [
        Section(
            {
                "name": f.name if kinds.count(f.name) == 1 else f"{f.name} ({on[0]})",
                "on": on,
                **f.filled(f.preset.rider),
            },
            top.source,
            f.name,
            RIDER_KEYS,
        )
        for f, on in riders.values()
    ]


def _check_whole(turn: Turn, top: Section, target_tables: list[Section]) -> None:
    """Refuses what could never come into play, or cannot be solved, so that no rule is dropped in silence."""
    if not any(attack.times for attack in turn.attacks):
        raise top.error("No attack is ever made.", hint="Give one of them times = 1 or more.")
    for index, attack in enumerate(turn.attacks):
        if not attack.times and all(rider.attack != index for rider in turn.riders):
            raise top.error(f"`{attack.name}` has times = 0, and no rider grants it.")
    for index, effect in enumerate(turn.effects):
        if all(rider.effect != index for rider in turn.riders):
            raise top.error(
                f"No rider causes the effect `{effect.name}`.", hint=f'Add effect = "{effect.name}" to one.'
            )
        if effect.changes_nothing and all(rider.during != index for rider in turn.riders):
            raise top.error(f"The effect `{effect.name}` changes nothing.", hint="Give it advantage, ac or the like.")
    if sum(rider.rolls_twice for rider in turn.riders) > 1:
        raise top.error("Only one rider can roll the weapon's dice twice.")
    if turn.is_area and (turn.rolls_to_hit or turn.riders):
        raise top.error(
            "Several targets can share only attacks that have a `dc`, with no riders.",
            hint="Solve each target's attacks as a turn of its own.",
        )
    if len({target.hp is None for target in turn.targets}) > 1:
        raise top.error("Give every target `hp`, or none of them.")
    for target, table in zip(turn.targets, target_tables, strict=True):
        for ability in (save.ability for save in turn.saves if target.save_bonus(save.ability) is None):
            save = f"{ability} save".strip()
            raise table.error(f"It is missing, and the {save} needs it.", "save_bonus", "Give a number, such as 2.")
