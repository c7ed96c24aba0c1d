"""A creature as numbers: all that an encounter models, and the names of what it does not."""

from dataclasses import dataclass
from fractions import Fraction

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
CONDITIONS = ("prone", "poisoned", "frightened", "restrained", "stunned", "paralyzed")
TRAITS = (
    *("pack tactics", "magic resistance", "undead fortitude", "evasion", "magic weapons"),
    *("uncanny dodge", "reckless", "mindless rage"),
)
AREAS = ("cone", "line", "sphere", "cube", "around")
#: What `rounds` counts. The maker is whoever gave the condition.
UNTILS = ("target's turn ends", "target's turn starts", "maker's turn ends", "maker's turn starts")
ARMOR_SPELLS = ("mage armor", "barkskin")
NEVER_USED = "its precondition (so it is never used)"
MOST_STEPS = 100  # In one routine.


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
    until: str = UNTILS[0]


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
    shares: str = ""  # Another action, whose recharge or uses this one spends: a dragon's second breath.
    magical: bool = False  # Magic resistance helps against it, and resistance to nonmagical damage does not.
    only: tuple[str, ...] = ()  # The types of creature that it works on; empty is all.
    concentration: bool = False
    sustained: str = ""  # What it takes to use it again on later turns, at no cost; as `takes`.
    healing: tuple[Damage, ...] = ()  # For `targets` allies, in place of any harm.
    only_self: bool = False
    # These are as in a turn file.
    times: int = 1  # All for one use.
    advantage: bool = False
    disadvantage: bool = False
    best_of: int = 2
    bonus_die: int = 0  # The sides of a die that is added to the attack roll, or taken from it if negative.
    reroll_d20_up_to: int = 0
    crit_range: int = 20
    crit_extra: tuple[Damage, ...] = ()
    miss_damage: tuple[Damage, ...] = ()
    reroll_up_to: int = 0
    die_minimum: int = 0
    # How its conditions end, and how many can have them.
    until: str = UNTILS[0]
    grapple: bool = False  # They are its maker's own grip, and end if that is incapacitated.
    holds: int | None = None
    only_held: bool = False  # While it holds that many, it can be used on nobody else.


@dataclass(frozen=True)
class Rider:
    """Something that a hit sets off. Damage with no type has that of the attack."""

    name: str
    when: str = "hit"
    on: tuple[str, ...] = ()  # The attacks, by name; empty is all but those of `spellcasting`.
    damage: tuple[Damage, ...] = ()
    doubles: bool = True
    effect: str = ""  # A condition, which lasts `rounds`, or "vex".
    rounds: int | None = None
    dc: int | None = None
    ability: str = ""
    on_save: str = "full"  # What a successful save leaves of the damage.
    once_a_turn: bool = False
    uses: int | None = None
    per: str = "day"
    shares: str = ""  # An action, whose uses it spends.
    spend: str = "first hit"
    smite: bool = False  # It spends a spell slot, and adds a die for each level above the first, up to three.
    until: str = UNTILS[0]


@dataclass(frozen=True)
class Routine:
    """Actions taken together, by name and repeats included: a multiattack, or a legendary action at its `cost`."""

    name: str
    actions: tuple[str, ...]
    cost: int = 1
    once_a_round: bool = False
    different_targets: bool = False  # No action has the target of the one before it.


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
    per: str = "day"  # When the slots come back.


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
    riders: tuple[Rider, ...] = ()
    line: str = ""  # "front" or "back"; empty leaves it to its actions.
    level: int = 0  # Only characters have one, and only they make death saves.
    hit_dice: tuple[Damage, ...] = ()  # `count` of them, each healing one die plus `flat` in a short rest.
    rage: int = 0  # Uses a day.
    rage_damage: int = 2
    action_surge: int = 0  # Uses between rests.
    assumptions: tuple[str, ...] = ()
    spell_ac: int = 0  # With mage armor or the like.

    @property
    def fighting_ac(self) -> int:
        return max(self.ac, self.spell_ac)

    @property
    def armor_spell(self) -> str:
        """The spell of its own that `spell_ac` stands for, if any."""
        known = [spell.name.lower() for casting in self.spellcasting for spell in casting.spells]
        return next((name for name in ARMOR_SPELLS if name in known and self.spell_ac > self.ac), "")

    @property
    def all_assumptions(self) -> tuple[str, ...]:
        armor = f"It fights at AC {self.spell_ac}, with {self.armor_spell or 'a spell'} up throughout, at no cost."
        return (*self.assumptions, armor) if self.spell_ac > self.ac else self.assumptions
