"""Turns the features that an attack names into plain keys and riders."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from oddsmith.combat.attack.model import Rules
from oddsmith.combat.attack.presets import BY_EDITION, FEATURES, MASTERIES, SPELLED_OUT, Preset
from oddsmith.documents import Section, plain_name

_ENDS_IN_DICE = re.compile(r" (\d{0,3}d(\d{1,3}))$")
#: Keys whose values add up, each with what ends a value so that it keeps its own damage type.
_ADDING_KEYS = {"bonus_dice": "", "crit_extra": " damage"}


class Feature(NamedTuple):
    name: str
    preset: Preset
    values: Mapping[str, object]

    def filled(self, keys: Mapping[str, object]) -> dict[str, object]:
        return {key: value.format_map(self.values) if isinstance(value, str) else value for key, value in keys.items()}


def named_features(section: Section, rules: Rules) -> Iterator[Feature]:
    """Those under `features`, with what their own names give."""
    for typed in section.texts("features"):
        name, dice, sides = plain_name(typed), "", ""
        if found := _ENDS_IN_DICE.search(name):
            name, dice, sides = name[: found.start()], found[1], found[2]
        if name in BY_EDITION and rules.name.startswith("5e-"):
            name += rules.name.removeprefix("5e").replace("-", " ")
        if name in BY_EDITION:
            raise section.error(f"Under {rules.name}, {name} needs its edition.", "features", f'Write "{name} 2014".')
        if name in SPELLED_OUT:
            hint = f'{SPELLED_OUT[name]} For -5 and +10, write "{name.replace("2024", "2014")}".'
            raise section.error(f"{name} is no preset.", "features", hint)
        if name in MASTERIES:
            raise section.error(f"{name} is a mastery.", "features", f'Write mastery = "{name}", or pass --mastery.')
        if name == "fatal" and dice[: -len(sides) - 1] not in ("", "1"):
            raise section.error("fatal takes the size of a die.", "features", f'Write "fatal d{sides}".')
        preset = FEATURES[name := section.among(name, "features", FEATURES)]
        if preset.takes_dice != bool(dice):
            hint = f'Write "{name} {"d8" if preset.attack else "2d6"}".' if preset.takes_dice else f'Write "{name}".'
            raise section.error(f"{name} takes {'' if preset.takes_dice else 'no '}dice.", "features", hint)
        mark_type = " force" if rules.name == "5e-2024" else ""
        yield Feature(name, preset, {"dice": dice, "sides": sides, "mark type": mark_type})


def mastery_of(section: Section) -> Iterator[Feature]:
    if plain_name(section.text("mastery")) == "cleave":
        raise section.error("Cleave attacks a second creature, which a turn cannot express.", "mastery")
    if name := section.choice("mastery", MASTERIES):
        yield Feature(name, MASTERIES[name], {})
    if name != "topple":
        section.forbid(["mastery_dc"], "only topple has a DC")
    if name != "graze":
        section.forbid(["modifier"], "only graze uses it")


def add_keys(section: Section, feature: Feature) -> None:
    """Write the feature's keys into the attack's table, where they must not contradict what is there."""
    for key, value in feature.filled(feature.preset.attack).items():
        if key in section and key in _ADDING_KEYS:
            value = f"{value}{_ADDING_KEYS[key]} + {section.text(key)}"
        elif key in section and str(section.data[key]) != str(value):
            raise section.error(f"It is {section.data[key]}, but {feature.name} makes it {value}.", key)
        section.data[key] = value
