"""All that the kernel knows, as one `Battle` record of fixed-size arrays.

The classes are never instantiated. They name the fields for readers and the type checker, and `dtype_of` turns them
into NumPy records. One record is one pointer, so the compiled functions pass it about for nothing and allocate nothing.
No field may share a name with an attribute of a NumPy scalar, such as `flat` or `round`.
"""

from enum import IntEnum
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np

from oddsmith.combat.creatures.dice_text import MOST_PARTS, TYPES
from oddsmith.combat.creatures.model import ABILITIES, CONDITIONS, MOST_STEPS
from oddsmith.combat.damage import PHYSICAL as PHYSICAL_TYPES

MOST_COMBATANTS = 128
MOST_MOVES = 2048
MOST_STAGES = 20
MOST_RIDERS = 16
MOST_EVENTS = 20_000
SLOT_LEVELS = 9

NOBODY = NO_POOL = NO_MOVE = NO_TALLY = NO_DC = WEAPON_TYPE = -1
WHOLE_FIGHT = 1_000_000
PARTY, MONSTERS = 0, 1
STR, DEX, CON = map(ABILITIES.index, ("str", "dex", "con"))
TYPE_COUNT = len(TYPES)


def mask_of(names: Any, among: tuple[str, ...]) -> int:
    """A set as bits."""
    return sum(1 << place for place, name in enumerate(among) if name in names)


PRONE, POISONED, FRIGHTENED, RESTRAINED, STUNNED, PARALYZED = (
    mask_of([name], CONDITIONS) for name in ("prone", "poisoned", "frightened", "restrained", "stunned", "paralyzed")
)
INCAPACITATED = STUNNED | PARALYZED
PHYSICAL = mask_of(PHYSICAL_TYPES, TYPES)
RADIANT = mask_of(["radiant"], TYPES)

# Where an enumeration has words in a file, they are in this order.
UP, DYING, STABLE, FALLEN, DEAD = range(5)  # The fallen are at 0 HP, and will regenerate unless that is stopped.
ACTION, BONUS_ACTION, NOTHING, LEGENDARY = range(4)
DAY, SHORT_REST, FIGHT = range(3)
NO_DAMAGE, HALF_DAMAGE, FULL_DAMAGE = range(3)
ON_HIT, ON_CRIT, WITH_ADVANTAGE, WITHOUT_DISADVANTAGE, WITH_ADVANTAGE_OR_ALLY = range(5)
TARGET_ENDS, TARGET_STARTS, MAKER_ENDS, MAKER_STARTS = range(4)
SPREAD, RANDOM, MIXED, FOCUSED = range(4)
HEAL_NEVER, HEAL_DOWNED, HEAL_BLOODIED = range(3)
NO_REST, REST_SHORT, REST_LONG = range(3)
FEW, HALF, ALL = -1, -2, -3  # How many an area catches, if that is not a number.

# The tallies that every battle has. `packing` adds those of its stages, characters and monsters.
WON, LOST, STALLED, ROUNDS, ANY_DROP, ANY_DEATH = range(6)


class Happening(IntEnum):
    """What an `Event` is. `replaying` puts each into words."""

    (FIGHT, INITIATIVE, ROUND, SURPRISED, HELPLESS, USES, AGAIN, LEGENDARY, MISS, HIT, CRIT, RIDER) = range(12)
    (SAVED, FAILED, FAILED_OUTRIGHT, RESISTED, DAMAGE, GAINS, LOSES, STANDS, ESCAPED, STILL_HELD) = range(12, 22)
    (DROPS, DIES, ENDURES, DEATH_SAVE, STABLE, HEALED, REGENERATES, RECHARGES, RAGES, SURGES) = range(22, 32)
    (SHIELDS, DODGES, CONCENTRATION_ENDS, REST, IDLE, DEATH_FAILURES) = range(32, 38)
    (SAVES_AGAIN, WEARS_OFF, STAYS_DOWN, ONCE_MORE) = range(38, 42)


class Tally:
    """One measure: its value in this trial, and its sums over the trials so far."""

    now: int
    total: int
    squares: int


class Pool:
    """Anything that runs out: uses, a recharge, spell slots of one level, hit dice."""

    left: int
    most: int
    per: int
    recharge: int
    tally: int


class Part:
    count: int
    sides: int
    plus: int
    type: int
    rolled: int


class Dice:
    part_count: int
    average: float
    parts: Annotated[list[Part], MOST_PARTS]


class Move:
    """An action or a rider of one combatant. A save that follows a hit is a rider of that attack."""

    index: int
    owner: int
    pool: int
    tally: int  # The damage that it deals; the next tally counts those whom it drops.
    times: int
    targets: int
    room: int  # How many its area holds; 0 if it has none.
    heals: bool
    only_self: bool
    magical: bool
    spends_slot: bool
    concentration: bool
    sustained: bool
    active: bool
    works_on: Annotated[list[bool], MOST_COMBATANTS]

    rolls_to_hit: bool
    ranged: bool
    advantage: bool
    disadvantage: bool
    bonus: int
    bonus_die: int
    best_of: int
    reroll_d20_up_to: int
    crit_range: int
    reroll_up_to: int
    die_minimum: int
    rider_count: int
    riders: Annotated[list[int], MOST_RIDERS]

    dc: int
    ability: int
    on_save: int
    repeats: bool
    immune_after: bool
    conditions: int
    rounds: int
    until: int
    escape_dc: int
    grapple: bool
    holds: int  # 0 for any number.
    only_held: bool
    holder: int  # The move whose victims count as held: itself, or the save after its hit.
    only_hinders: bool  # An attack that does nothing but give conditions.
    grip: float  # About how many of a victim's turns its conditions are worth.
    vexes: bool

    when: int
    crit_only: bool
    doubles: bool
    smite: bool
    once_a_turn: bool
    last_turn: int

    damage: Dice
    crit_extra: Dice
    miss_damage: Dice


class Plan:
    """One way to spend an action, a bonus action or legendary actions."""

    takes: int
    cost: int
    again: bool  # It repeats a sustained move, for nothing.
    once_a_round: bool
    different_targets: bool
    spent: bool
    thrift: float  # Its worth is multiplied by this, so that a cantrip is preferred where it will do.
    step_count: int
    steps: Annotated[list[int], MOST_STEPS]


class Matchup:
    """One move against one combatant."""

    chance: float  # To hit, or that the save is failed.
    harm: float
    turns_left: int  # Of its conditions.
    since: int  # The turn in which they were given.
    immune: bool


class Combatant:
    index: int
    side: int
    back_line: bool
    ac: int
    most_hp: int
    initiative: int
    saves: Annotated[list[int], len(ABILITIES)]
    # Damage types as bits: against what is not magical, and against what is.
    resistance: Annotated[list[int], 2]
    immunity: Annotated[list[int], 2]
    vulnerability: Annotated[list[int], 2]
    condition_immunity: int
    makes_death_saves: bool
    pack_tactics: bool
    magic_resistance: bool
    undead_fortitude: bool
    evasion: bool
    uncanny_dodge: bool
    reckless: bool
    mindless_rage: bool
    keeps_time: bool  # Its turns count down a condition that it gives.
    casts_shield: bool
    can_heal: bool
    sustains: bool  # It has a move that goes on by itself.
    regeneration: int
    regeneration_stopped_by: int
    regenerates_from_zero: bool
    legendary_actions: int
    rage_damage: int
    hit_die: int
    hit_die_plus: int
    deals: int  # The damage types that it has at will.
    tally: int  # Whether it dropped; the next two are whether it died, and its HP after a win.

    first_plan: int
    end_plan: int
    first_pool: int
    end_pool: int
    rage_pool: int
    surge_pool: int
    resistance_pool: int
    hit_dice_pool: int
    slot_pools: Annotated[list[int], SLOT_LEVELS]

    threat: float  # Its mean damage in a turn.
    harm_to: Annotated[list[float], MOST_COMBATANTS]  # The mean damage of its best move at will, to each foe.

    hp: int
    state: int
    conditions: int
    successes: int
    failures: int
    initiative_total: int
    place: int  # Higher goes first.
    target: int
    vexed: int
    vexed_until: int
    concentrating: int
    legendary_left: int
    rage_left: int
    surprised: bool
    scorched: bool  # Its regeneration is stopped.
    has_reaction: bool
    shielded: bool
    exposed: bool
    spending: bool
    slot_spent: bool
    slips_through: bool
    tended: bool


class Side:
    """Those from `first` to `end` are in the fight. The chances are percentages."""

    first: int
    end: int
    standing: int
    targets: int
    back_line: int
    area_targets: int
    attack_downed: int
    heal: int
    resources: int


class Stage:
    """One fight of the several in a row."""

    first: int
    end: int
    surprised: int
    rest: int  # After it.
    tally: int  # Whether it was reached; the next is whether it was won.


class Event:
    what: int
    who: int
    move: int
    number: int
    other: int


class Battle:
    seed: np.uint64
    stream: np.uint64
    round_limit: int
    surprise_skips_turn: bool
    round_number: int
    turn_number: int
    whose_turn: int
    narrating: bool

    combatant_count: int
    move_count: int
    pool_count: int
    stage_count: int
    tally_count: int
    event_count: int
    lasting_count: int

    sides: Annotated[list[Side], 2]
    # The damage of the blow in hand, by type: what counts in full, and what a save has halved.
    blow_types: int
    blow: Annotated[list[int], TYPE_COUNT]
    halved_blow: Annotated[list[int], TYPE_COUNT]
    order: Annotated[list[int], MOST_COMBATANTS]
    victims: Annotated[list[int], MOST_COMBATANTS]
    stages: Annotated[list[Stage], MOST_STAGES]
    combatants: Annotated[list[Combatant], MOST_COMBATANTS]
    lasting: Annotated[list[int], MOST_MOVES]  # The moves that leave something behind.
    tallies: Annotated[list[Tally], 3 * MOST_MOVES]
    pools: Annotated[list[Pool], MOST_MOVES]
    moves: Annotated[list[Move], MOST_MOVES]
    plans: Annotated[list[Plan], MOST_MOVES]
    matchups: Annotated[list[Matchup], MOST_MOVES * MOST_COMBATANTS]
    events: Annotated[list[Event], MOST_EVENTS]


def dtype_of(kind: Any) -> np.dtype[Any]:
    if get_origin(kind) is Annotated:
        items, length = get_args(kind)
        (item,) = get_args(items)
        return np.dtype(
            (np.uint8 if item is bool else dtype_of(item), (length,))
        )  # Numba cannot nest an array of bool.
    if kind in (int, float, bool, np.uint64):
        scalar: np.dtype[Any] = np.dtype(kind)
        return scalar
    fields = [(name, dtype_of(hint)) for name, hint in get_type_hints(kind, include_extras=True).items()]
    return np.dtype((np.record, np.dtype(fields, align=True)))
