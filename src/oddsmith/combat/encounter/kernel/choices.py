"""Tactics: whom a combatant goes for, with what, and whom it heals."""

from oddsmith.combat.encounter.kernel import layout as k
from oddsmith.combat.encounter.kernel.appraisal import mean_harm
from oddsmith.combat.encounter.kernel.conditions import has_left, has_room_for, matchup, would_hinder
from oddsmith.combat.encounter.kernel.dice import happens, roll
from oddsmith.combat.encounter.kernel.jit import rule
from oddsmith.combat.encounter.kernel.layout import Battle, Combatant, Move, Plan

NO_PLAN = -1
_LOTS = 1_000_000


@rule
def choose_target(battle: Battle, who: Combatant) -> None:
    who.target = _best_foe(battle, who, k.NO_MOVE, k.NOBODY)


@rule
def aim(battle: Battle, who: Combatant, move: Move, spared: int) -> int:
    """Whom the move is for: its maker's target if that will do, or else another, or `NOBODY`."""
    is_choosy = move.only_held or move.only_hinders
    if who.target != spared and (not is_choosy or _suits(battle, who, move, battle.combatants[who.target])):
        return who.target
    return _best_foe(battle, who, move.index, spared)


@rule
def _suits(battle: Battle, who: Combatant, move: Move, foe: Combatant) -> bool:
    holder = battle.moves[move.holder]
    if move.only_held and not has_room_for(battle, holder, foe):
        return False
    if move.only_hinders and not (foe.state == k.UP and would_hinder(battle, move, foe)):
        return False
    # A second choice is no way round the front line.
    is_held = move.only_held and matchup(battle, holder, foe).turns_left > 0
    return is_held or _is_in_reach(who, foe) or battle.combatants[who.target].back_line


@rule
def _is_in_reach(who: Combatant, foe: Combatant) -> bool:
    return who.back_line or who.slips_through or not foe.back_line


@rule
def _best_foe(battle: Battle, who: Combatant, move: int, spared: int) -> int:
    """Of those whom the move suits, if one is given: that of the highest rank, then score, then by lot."""
    tactics, foes = battle.sides[who.side], battle.sides[1 - who.side]
    finishes_off = foes.standing < foes.end - foes.first and happens(battle, tactics.attack_downed)
    focuses = tactics.targets == k.FOCUSED or (tactics.targets == k.MIXED and happens(battle, 50))
    best, found = (0, 0.0, 0), k.NOBODY
    for index in range(foes.first, foes.end):
        foe = battle.combatants[index]
        rank, score = _rank(who, foe, finishes_off), 0.0
        if rank == 0 or rank < best[0]:
            continue
        if move != k.NO_MOVE and (index == spared or not _suits(battle, who, battle.moves[move], foe)):
            continue
        if focuses:
            score = foe.threat * min(1.0, (who.harm_to[index] + 0.1) / max(1, foe.hp))
        elif tactics.targets == k.SPREAD:
            score = foe.hp / foe.most_hp
        merit = (rank, score, roll(battle, _LOTS))
        if merit > best:
            best, found = merit, index
    return found


@rule
def _rank(who: Combatant, foe: Combatant, finishes_off: bool) -> int:
    """0 for one who is no target. Those it can hurt come before those it cannot, and the reachable before the rest."""
    if foe.state == k.UP:
        return 1 + int(_is_in_reach(who, foe)) + 2 * int(who.harm_to[foe.index] > 0)
    if foe.state == k.FALLEN:
        return 5 if who.deals & foe.regeneration_stopped_by and not foe.scorched else 0
    return 5 if finishes_off and foe.state != k.DEAD else 0


@rule
def caught_by(battle: Battle, who: Combatant, move: Move) -> int:
    """How many foes the move reaches."""
    standing, tactic = battle.sides[1 - who.side].standing, battle.sides[who.side].area_targets
    if not move.room:
        caught = move.targets
    elif tactic == k.FEW:
        caught = min((standing + 3) // 4, (move.room + 1) // 2)
    elif tactic == k.HALF:
        caught = min((standing + 1) // 2, move.room)
    else:
        caught = 2 * move.room if tactic == k.ALL else tactic
    return min(standing, caught)


@rule
def choose_victims(battle: Battle, who: Combatant, move: Move, target: int) -> int:
    """Fills `battle.victims` with the target and others by lot, and gives their number."""
    battle.victims[0] = target
    if move.targets == 1 and not move.room:
        return 1
    foes, wanted = battle.sides[1 - who.side], caught_by(battle, who, move)
    chosen = int(battle.combatants[target].state == k.UP)
    others = foes.standing - chosen
    for index in range(foes.first, foes.end):
        if index != target and battle.combatants[index].state == k.UP:
            if roll(battle, others) <= wanted - chosen:
                battle.victims[chosen] = index
                chosen += 1
            others -= 1
    return chosen


@rule
def can_use(battle: Battle, who: Combatant, move: Move) -> bool:
    if move.active or (move.concentration and who.concentrating != k.NO_MOVE):
        return False
    if move.spends_slot and who.slot_spent:
        return False
    return move.pool == k.NO_POOL or ((who.spending or move.heals) and has_left(battle, move.pool))


@rule
def _hindrance(battle: Battle, move: Move, foe: Combatant) -> float:
    """The damage that the move's conditions would keep the foe from dealing."""
    against = matchup(battle, move, foe)
    if not move.conditions or against.immune or foe.state != k.UP or not would_hinder(battle, move, foe):
        return 0.0
    is_shrugged_off = move.dc != k.NO_DC and has_left(battle, foe.resistance_pool)
    return against.chance * move.grip * foe.threat * (0.25 if is_shrugged_off else 1.0)


@rule
def _worth_against(battle: Battle, move: Move, foe: Combatant) -> float:
    """In hit points. Damage beyond what the foe has left is worth nothing."""
    against = matchup(battle, move, foe)
    if against.immune:
        return 0.0
    worth = min(mean_harm(battle, move, foe), max(1, foe.hp)) + _hindrance(battle, move, foe)
    for place in range(move.rider_count):
        worth += against.chance * _hindrance(battle, battle.moves[move.riders[place]], foe)
    for place in range(move.damage.part_count):
        if not foe.scorched and foe.regeneration_stopped_by >> move.damage.parts[place].type & 1:
            worth += against.chance * foe.regeneration
    return worth


@rule
def worth_of(battle: Battle, who: Combatant, move: Move) -> float:
    if move.targets == 1 and not move.room:
        target = aim(battle, who, move, k.NOBODY) if move.only_held or move.only_hinders else who.target
        return 0.0 if target == k.NOBODY else _worth_against(battle, move, battle.combatants[target]) * move.times
    foes, worth = battle.sides[1 - who.side], 0.0
    for index in range(foes.first, foes.end):
        if battle.combatants[index].state == k.UP:
            worth += _worth_against(battle, move, battle.combatants[index])
    return worth * move.times * caught_by(battle, who, move) / foes.standing


@rule
def _plan_worth(battle: Battle, who: Combatant, plan: Plan) -> float:
    worth = 0.0
    for step in range(plan.step_count):
        move = battle.moves[plan.steps[step]]
        if move.active if plan.again else can_use(battle, who, move):
            worth += worth_of(battle, who, move) * (2 if move.sustained and not plan.again else 1)
    return worth


@rule
def choose_plan(battle: Battle, who: Combatant, takes: int) -> int:
    """The plan that is worth the most for its cost, and the first of equals."""
    foes, to_win = battle.sides[1 - who.side], 0.0
    for index in range(foes.first, foes.end):
        to_win += battle.combatants[index].hp
    best, best_worth = NO_PLAN, 0.0
    for number in range(who.first_plan, who.end_plan):
        plan = battle.plans[number]
        if plan.takes != takes or (takes == k.LEGENDARY and (plan.spent or plan.cost > who.legendary_left)):
            continue
        if plan.different_targets and foes.standing < 2:
            continue
        worth = _plan_worth(battle, who, plan)
        # What costs something earns nothing for doing more than it takes to win.
        worth = min(worth, to_win) * plan.thrift if plan.thrift < 1 else worth
        if worth / plan.cost > best_worth:
            best, best_worth = number, worth / plan.cost
    return best


@rule
def neediest(battle: Battle, who: Combatant, move: Move) -> int:
    """Whom a healing move is for: the ally with the smallest share of its HP that it has not yet tended."""
    allies, found, lowest = battle.sides[who.side], k.NOBODY, 1.0
    for index in range(allies.first, allies.end):
        ally = battle.combatants[index]
        if ally.state == k.DEAD or ally.tended or (move.only_self and index != who.index):
            continue
        if ally.hp / ally.most_hp < lowest:
            found, lowest = index, ally.hp / ally.most_hp
    return found


@rule
def choose_healing(battle: Battle, who: Combatant) -> int:
    """The plan for those in need, if any. Raising the downed counts for most, and a bonus action is preferred."""
    allies = battle.sides[who.side]
    best, best_worth = NO_PLAN, 0.0
    if not who.can_heal or allies.heal == k.HEAL_NEVER:
        return best
    for number in range(who.first_plan, who.end_plan):
        plan = battle.plans[number]
        move = battle.moves[plan.steps[0]]
        if not move.heals or plan.takes > k.BONUS_ACTION or not can_use(battle, who, move):
            continue
        worth, patients = 0.0, 0
        for index in range(allies.first, allies.end):
            ally = battle.combatants[index]
            is_bloodied = 2 * ally.hp <= ally.most_hp and (move.only_self or allies.heal == k.HEAL_BLOODIED)
            if ally.state != k.DEAD and (ally.hp == 0 or is_bloodied) and (index == who.index or not move.only_self):
                worth += min(move.damage.average, ally.most_hp - ally.hp) + (2 * ally.threat if ally.hp == 0 else 0)
                patients += 1
        worth *= plan.thrift * min(1.0, move.targets / max(1, patients)) * (2 if plan.takes == k.BONUS_ACTION else 1)
        if worth > best_worth:
            best, best_worth = number, worth
    return best
