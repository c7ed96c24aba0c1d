"""One move against one target: the attack roll or the save, the riders, and the blow."""

from oddsmith.combat.encounter.kernel import layout as k
from oddsmith.combat.encounter.kernel.conditions import (
    afflict,
    can_act,
    has_left,
    immunities,
    matchup,
    resists,
    spend,
    would_hinder,
)
from oddsmith.combat.encounter.kernel.dice import edge_of, roll
from oddsmith.combat.encounter.kernel.events import note
from oddsmith.combat.encounter.kernel.harm import add_to_blow, land_blow, roll_dice
from oddsmith.combat.encounter.kernel.jit import rule
from oddsmith.combat.encounter.kernel.layout import Battle, Combatant, Happening, Move

_SHIELD_AC = 5
_MOST_SMITE_DICE = 3


@rule
def strike(battle: Battle, who: Combatant, move: Move, target: Combatant) -> None:
    """The damage of a move with no attack roll has been rolled already, once for all whom it catches."""
    weapon_type = move.damage.parts[0].type
    edge, crit, dodged = 0, False, False
    if move.rolls_to_hit:
        edge = _attack_edge(battle, who, move, target)
        outcome = _attack_roll(battle, who, move, target, edge)
        if outcome == Happening.MISS:
            roll_dice(battle, move, move.miss_damage, False, 0)
            add_to_blow(battle, move.miss_damage, k.FULL_DAMAGE, weapon_type)
            land_blow(battle, move, target, False, False)
            return
        crit = outcome == Happening.CRIT
        roll_dice(battle, move, move.damage, crit, 0)
        if crit:
            roll_dice(battle, move, move.crit_extra, False, 0)
            add_to_blow(battle, move.crit_extra, k.FULL_DAMAGE, weapon_type)
        if who.rage_left > 0 and not move.ranged and move.damage.part_count:
            battle.blow[weapon_type] += who.rage_damage
    _take_effect(battle, who, move, target, weapon_type)
    for place in range(move.rider_count):
        rider = battle.moves[move.riders[place]]
        if _sets_off(battle, who, rider, target, edge, crit):
            _add_rider(battle, who, rider, target, crit, weapon_type)
    if move.rolls_to_hit and battle.blow_types and target.uncanny_dodge and _can_react(target):
        note(battle, Happening.DODGES, target.index, k.NO_MOVE, 0, 0)
        target.has_reaction, dodged = False, True
    land_blow(battle, move, target, crit, dodged)


@rule
def _can_react(who: Combatant) -> bool:
    return who.has_reaction and can_act(who) and not who.surprised


@rule
def _has_ally_engaged(battle: Battle, who: Combatant) -> bool:
    """With no map, any ally who can act in the front line counts as beside the target."""
    allies = battle.sides[who.side]
    for index in range(allies.first, allies.end):
        ally = battle.combatants[index]
        if index != who.index and can_act(ally) and not ally.back_line:
            return True
    return False


@rule
def _attack_edge(battle: Battle, who: Combatant, move: Move, target: Combatant) -> int:
    is_prone = target.conditions & k.PRONE != 0
    is_reckless = who.reckless and not move.ranged
    is_vexed = who.vexed == target.index and battle.round_number <= who.vexed_until
    who.exposed |= is_reckless
    if is_vexed:
        who.vexed = k.NOBODY
    is_open = not can_act(target) or target.conditions & k.RESTRAINED != 0 or target.exposed
    has_pack = who.pack_tactics and _has_ally_engaged(battle, who)
    is_hampered = who.conditions & ~immunities(who) & (k.PRONE | k.POISONED | k.FRIGHTENED | k.RESTRAINED) != 0
    return edge_of(
        move.advantage | is_reckless | is_vexed | is_open | has_pack | (is_prone and not move.ranged),
        move.disadvantage | is_hampered | (is_prone and move.ranged),
    )


@rule
def _natural_roll(battle: Battle, move: Move, edge: int) -> int:
    natural, may_reroll = 0, True
    for die in range(move.best_of if edge > 0 else 2 if edge < 0 else 1):
        face = roll(battle, 20)
        if may_reroll and face <= move.reroll_d20_up_to:
            face, may_reroll = roll(battle, 20), False
        natural = face if die == 0 else max(natural, face) if edge > 0 else min(natural, face)
    return natural


@rule
def _attack_roll(battle: Battle, who: Combatant, move: Move, target: Combatant, edge: int) -> Happening:
    natural = _natural_roll(battle, move, edge)
    total = natural + move.bonus
    if move.bonus_die:
        face = roll(battle, abs(move.bonus_die))
        total += face if move.bonus_die > 0 else -face
    is_in_doubt = 1 < natural < move.crit_range
    if is_in_doubt and target.casts_shield and target.ac <= total < target.ac + _SHIELD_AC:
        _cast_shield(battle, target)
    if natural == 1 or (is_in_doubt and total < target.ac + _SHIELD_AC * int(target.shielded)):
        outcome = Happening.MISS
    elif not is_in_doubt or (not move.ranged and (target.state != k.UP or target.conditions & k.PARALYZED != 0)):
        outcome = Happening.CRIT
    else:
        outcome = Happening.HIT
    note(battle, outcome, target.index, move.index, total, edge)
    return outcome


@rule
def _slot_level(battle: Battle, who: Combatant, highest: bool) -> int:
    """The lowest or highest level at which it has a spell slot left; 0 if there is none."""
    found = 0
    for level in range(1, k.SLOT_LEVELS + 1):
        if (highest or not found) and has_left(battle, who.slot_pools[level - 1]):
            found = level
    return found


@rule
def _cast_shield(battle: Battle, who: Combatant) -> None:
    level = _slot_level(battle, who, False)
    if level and who.spending and _can_react(who):
        spend(battle, who.slot_pools[level - 1])
        who.shielded, who.has_reaction = True, False
        note(battle, Happening.SHIELDS, who.index, k.NO_MOVE, level, 0)


@rule
def _take_effect(battle: Battle, who: Combatant, move: Move, target: Combatant, weapon_type: int) -> None:
    """The save, if there is one, and then the damage into the blow and the conditions onto the target."""
    against = matchup(battle, move, target)
    if against.immune or not move.works_on[target.index]:
        return
    saved = move.dc != k.NO_DC and resists(battle, target, move)
    share = move.on_save if saved else k.FULL_DAMAGE
    if target.evasion and move.dc != k.NO_DC and move.ability == k.DEX and move.on_save == k.HALF_DAMAGE:
        share = k.NO_DAMAGE if saved else k.HALF_DAMAGE
    add_to_blow(battle, move.damage, share, weapon_type)
    if saved:
        against.immune = move.immune_after
    elif move.conditions:
        afflict(battle, target, move)
    elif move.vexes:
        who.vexed, who.vexed_until = target.index, battle.round_number + 1


@rule
def _sets_off(battle: Battle, who: Combatant, rider: Move, target: Combatant, edge: int, crit: bool) -> bool:
    if rider.once_a_turn and rider.last_turn == battle.turn_number:
        return False
    if (rider.crit_only or rider.when == k.ON_CRIT) and not crit:
        return False
    if rider.pool != k.NO_POOL or rider.smite:
        adds_something = rider.damage.part_count > 0 or rider.vexes or would_hinder(battle, rider, target)
        can_pay = _slot_level(battle, who, False) > 0 if rider.smite else True
        can_pay &= rider.pool == k.NO_POOL or has_left(battle, rider.pool)
        if not (who.spending and can_pay and adds_something and target.state == k.UP):
            return False
    if rider.when == k.WITH_ADVANTAGE_OR_ALLY:
        return edge > 0 or (edge == 0 and _has_ally_engaged(battle, who))
    return edge > 0 if rider.when == k.WITH_ADVANTAGE else edge >= 0 or rider.when != k.WITHOUT_DISADVANTAGE


@rule
def _add_rider(battle: Battle, who: Combatant, rider: Move, target: Combatant, crit: bool, weapon_type: int) -> None:
    level = _slot_level(battle, who, crit) if rider.smite else 0
    spend(battle, rider.pool)
    if level:
        spend(battle, who.slot_pools[level - 1])
    rider.last_turn = battle.turn_number
    note(battle, Happening.RIDER, who.index, rider.index, level, 0)
    roll_dice(battle, rider, rider.damage, crit and rider.doubles, min(max(0, level - 1), _MOST_SMITE_DICE))
    _take_effect(battle, who, rider, target, weapon_type)
