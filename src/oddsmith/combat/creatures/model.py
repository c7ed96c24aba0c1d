"""A creature as numbers: all that an encounter models, and the names of what it does not."""

from dataclasses import dataclass
from fractions import Fraction

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
CONDITIONS = ("prone", "poisoned", "frightened", "restrained", "stunned", "paralyzed")
TRAITS = ("pack tactics", "magic resistance", "undead fortitude", "evasion", "magic weapons")


@dataclass(frozen=True)
class Damage:
    """`count` dice of `sides`, plus `flat`, all of one type."""

    count: int
    sides: int
    flat: int
    type: str


@dataclass(frozen=True)
class Save:
    """A saving throw, and what failing it brings."""

    dc: int
    ability: str
    damage: tuple[Damage, ...] = ()
    half_on_save: bool = False
    conditions: tuple[str, ...] = ()
    rounds: int | None = None  # How long the conditions last; None is the whole fight.
    repeats: bool = False  # The victim saves again at the end of each of its turns.
    immune_after: bool = False  # Once saved against, it has no further effect on that victim.


@dataclass(frozen=True)
class Action:
    """An attack roll if it has a `bonus`. Its `save` is then made on a hit; otherwise the save is the whole action."""

    name: str
    bonus: int | None = None
    ranged: bool = False
    damage: tuple[Damage, ...] = ()  # On a hit.
    conditions: tuple[str, ...] = ()  # On a hit, with no save.
    rounds: int | None = None  # How long those last.
    escape_dc: int | None = None  # The victim may spend its action to end them.
    save: Save | None = None
    targets: int = 1
    area: str = ""  # "cone", "line", "sphere", "cube" or "around"; tactics decide how many it catches.
    feet: int = 0  # The area's size.
    recharge: int | None = None  # The lowest face of a d6 that recharges it.
    uses: int | None = None
    per: str = "day"  # Or "short rest".
    takes: str = "action"  # Or "bonus action", or "nothing" for one that only a multiattack or legendary action uses.


@dataclass(frozen=True)
class Routine:
    """Actions taken together, by name and repeats included: a multiattack, or a legendary action at its `cost`."""

    name: str
    actions: tuple[str, ...]
    cost: int = 1
    once_a_round: bool = False


@dataclass(frozen=True)
class Spell:
    """Cast from slots, unless it is `at_will` or has its own `uses` a day."""

    name: str
    uses: int | None = None
    at_will: bool = False
    level: int | None = None  # The level that it is cast at, if that is fixed.


@dataclass(frozen=True)
class Spellcasting:
    dc: int
    bonus: int
    spells: tuple[Spell, ...]
    slots: tuple[int, ...] = ()  # From the first level up.
    caster_level: int = 1


@dataclass(frozen=True)
class Ignored:
    """An ability, or a part of one, that is not modelled. A `threat` could decide a fight."""

    name: str
    threat: bool = False


@dataclass(frozen=True)
class Creature:
    name: str
    ac: int
    hp: int
    type: str = ""
    challenge: Fraction | None = None
    xp: int = 0
    initiative: int = 0
    saves: tuple[int, ...] = (0,) * len(ABILITIES)
    # Damage types. "nonmagical slashing" is slashing from a weapon that is not magical.
    resistance: tuple[str, ...] = ()
    immunity: tuple[str, ...] = ()
    vulnerability: tuple[str, ...] = ()
    condition_immunity: tuple[str, ...] = ()
    traits: tuple[str, ...] = ()
    regeneration: int = 0
    regeneration_stopped_by: tuple[str, ...] = ()
    regenerates_from_zero: bool = False
    legendary_resistance: int = 0
    legendary_actions: int = 0
    actions: tuple[Action, ...] = ()
    multiattacks: tuple[Routine, ...] = ()  # Alternatives.
    legendary: tuple[Routine, ...] = ()
    spellcasting: tuple[Spellcasting, ...] = ()
    ignored: tuple[Ignored, ...] = ()
