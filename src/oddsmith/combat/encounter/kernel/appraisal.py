"""What each move is likely to do to each foe. These estimates guide choices, and never decide an outcome."""

from oddsmith.combat.encounter.kernel import layout as k
from oddsmith.combat.encounter.kernel.conditions import matchup
from oddsmith.combat.encounter.kernel.harm import after_defences
from oddsmith.combat.encounter.kernel.jit import rule
from oddsmith.combat.encounter.kernel.layout import Battle, Combatant, Move


@rule
def appraise(battle: Battle) -> None:
    """Once, before any trial."""
    for index in range(battle.combatant_count):
        target = battle.combatants[index]
        target.rage_left = 0  # Whatever the last trial left must not colour the next ones.
        for number in range(battle.move_count):
            _appraise_move(battle, battle.moves[number], target)
    for index in range(battle.combatant_count):
        _appraise_combatant(battle, battle.combatants[index])


@rule
def _appraise_move(battle: Battle, move: Move, target: Combatant) -> None:
    chance, spared = 1.0, 0.0
    if not move.works_on[target.index] or move.heals:
        chance = 0.0
    elif move.rolls_to_hit:
        chance = min(19, max(1, 21 + move.bonus - target.ac)) / 20
    elif move.dc != k.NO_DC:
        chance = min(20, max(0, move.dc - 1 - target.saves[move.ability])) / 20
        chance *= chance if move.magical and target.magic_resistance else 1.0
        spared = (1 - chance) * move.on_save / k.FULL_DAMAGE
    damage = 0.0
    for place in range(move.damage.part_count):
        part = move.damage.parts[place]
        twice_the_mean = max(1, part.count * (part.sides + 1) + 2 * part.plus)
        is_typed = part.type != k.WEAPON_TYPE
        damage += after_defences(target, 2 * twice_the_mean, part.type, move.magical) / 4 if is_typed else 0.0
    against = matchup(battle, move, target)
    against.chance, against.harm = chance, damage * (chance + spared)


@rule
def mean_harm(battle: Battle, move: Move, target: Combatant) -> float:
    """Of one use against one target, with its riders."""
    harm = matchup(battle, move, target).harm
    for place in range(move.rider_count):
        rider = battle.moves[move.riders[place]]
        share = matchup(battle, move, target).chance / (move.times if rider.once_a_turn else 1)
        if rider.damage.parts[0].type == k.WEAPON_TYPE:
            harm += matchup(battle, move, target).harm * rider.damage.average / max(1.0, move.damage.average)
        else:
            harm += share * matchup(battle, rider, target).harm
    return harm


@rule
def _appraise_combatant(battle: Battle, who: Combatant) -> None:
    who.threat = 0.1  # Even the harmless are dealt with in order of how nearly they are down.
    for number in range(who.first_plan, who.end_plan):
        plan = battle.plans[number]
        harm, foes = 0.0, 0
        for index in range(battle.combatant_count):
            foe = battle.combatants[index]
            if foe.side == who.side:
                continue
            foes += 1
            for step in range(plan.step_count):
                move = battle.moves[plan.steps[step]]
                each = mean_harm(battle, move, foe)
                harm += each * move.times * min(2, max(move.targets, move.room))
                if move.pool == k.NO_POOL:
                    who.harm_to[index] = max(who.harm_to[index], each)
        who.threat = max(who.threat, plan.thrift * harm / foes)
