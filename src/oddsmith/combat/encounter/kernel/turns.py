"""One combatant's turn, and the legendary actions that follow it."""

from oddsmith.combat.encounter.kernel import layout as k
from oddsmith.combat.encounter.kernel.choices import (
    NO_PLAN,
    aim,
    can_use,
    choose_healing,
    choose_plan,
    choose_target,
    choose_victims,
    neediest,
    worth_of,
)
from oddsmith.combat.encounter.kernel.conditions import (
    can_act,
    drop_idle_concentration,
    has_left,
    run_down,
    run_down_given,
    shake_off,
    spend,
    tries_to_escape,
)
from oddsmith.combat.encounter.kernel.dice import happens, roll
from oddsmith.combat.encounter.kernel.events import note
from oddsmith.combat.encounter.kernel.harm import heal, make_death_save, regenerate, roll_dice
from oddsmith.combat.encounter.kernel.jit import rule
from oddsmith.combat.encounter.kernel.layout import Battle, Combatant, Happening, Move
from oddsmith.combat.encounter.kernel.strikes import strike

_RAGE_ROUNDS = 10


@rule
def is_over(battle: Battle) -> bool:
    return battle.sides[k.PARTY].standing == 0 or battle.sides[k.MONSTERS].standing == 0


@rule
def take_turn(battle: Battle, who: Combatant) -> None:
    _start_turn(battle, who)
    if can_act(who) and not who.surprised:
        _act(battle, who)
    elif who.state == k.UP:
        note(battle, Happening.SURPRISED if who.surprised else Happening.HELPLESS, who.index, 0, who.conditions, 0)
    who.surprised = False
    if who.state != k.DEAD and not is_over(battle):
        shake_off(battle, who)
    if who.keeps_time and not is_over(battle):
        run_down_given(battle, who, k.MAKER_ENDS)


@rule
def pass_turn(battle: Battle, who: Combatant) -> None:
    """What the dead have left behind runs out when their turn would have come."""
    battle.turn_number += 1
    run_down_given(battle, who, k.MAKER_STARTS)
    run_down_given(battle, who, k.MAKER_ENDS)


@rule
def _start_turn(battle: Battle, who: Combatant) -> None:
    battle.turn_number += 1
    battle.whose_turn = who.index
    who.has_reaction, who.shielded, who.exposed, who.slot_spent = True, False, False, False
    who.rage_left = max(0, who.rage_left - 1)
    run_down(battle, who, k.TARGET_STARTS)
    if who.keeps_time:
        run_down_given(battle, who, k.MAKER_STARTS)
    regenerate(battle, who)
    if who.state == k.DYING:
        make_death_save(battle, who)
    if who.state != k.UP:
        return
    refresh_legendary_actions(battle, who)
    drop_idle_concentration(battle, who)
    for number in range(who.first_pool, who.end_pool):
        pool = battle.pools[number]
        if pool.recharge and pool.left == 0 and roll(battle, 6) >= pool.recharge:
            pool.left = pool.most
            note(battle, Happening.RECHARGES, who.index, number, 0, 0)


@rule
def refresh_legendary_actions(battle: Battle, who: Combatant) -> None:
    who.legendary_left = who.legendary_actions
    if who.legendary_actions:
        for number in range(who.first_plan, who.end_plan):
            battle.plans[number].spent = False


@rule
def _act(battle: Battle, who: Combatant) -> None:
    tactics = battle.sides[who.side]
    who.spending, who.slips_through = happens(battle, tactics.resources), happens(battle, tactics.back_line)
    if who.conditions & k.PRONE and not who.conditions & k.RESTRAINED:
        who.conditions &= ~k.PRONE
        note(battle, Happening.STANDS, who.index, k.NO_MOVE, 0, 0)
    healed_with = _heal_allies(battle, who)
    has_bonus_action = healed_with != k.BONUS_ACTION
    if has_bonus_action and who.spending and who.rage_left == 0 and spend(battle, who.rage_pool):
        who.rage_left, has_bonus_action = _RAGE_ROUNDS, False
        note(battle, Happening.RAGES, who.index, k.NO_MOVE, 0, 0)
    choose_target(battle, who)
    if who.sustains and _take_best(battle, who, k.NOTHING) and is_over(battle):
        return
    if healed_with != k.ACTION and not tries_to_escape(battle, who) and not _take_best(battle, who, k.ACTION):
        note(battle, Happening.IDLE, who.index, k.NO_MOVE, 0, 0)
    if who.spending and has_left(battle, who.surge_pool) and not is_over(battle):
        spend(battle, who.surge_pool)
        note(battle, Happening.SURGES, who.index, k.NO_MOVE, 0, 0)
        _take_best(battle, who, k.ACTION)
    if has_bonus_action:
        _take_best(battle, who, k.BONUS_ACTION)


@rule
def take_legendary_actions(battle: Battle, after: Combatant, count: int) -> None:
    """Each who has any left takes one at the end of another's turn. `count` are in the order of initiative."""
    for place in range(count):
        who = battle.combatants[battle.order[place]]
        if who.legendary_left and who.index != after.index and can_act(who) and not who.surprised:
            choose_target(battle, who)
            _take_best(battle, who, k.LEGENDARY)


@rule
def _keep_target(battle: Battle, who: Combatant, was_up: bool) -> bool:
    """Chooses anew if its target has just gone down or is finished. False if the fight is over."""
    if is_over(battle):
        return False
    target = battle.combatants[who.target]
    if target.state == k.DEAD or (target.state != k.UP and was_up) or (target.state == k.FALLEN and target.scorched):
        choose_target(battle, who)
    return True


@rule
def _take_best(battle: Battle, who: Combatant, takes: int) -> bool:
    """Whether it found anything worth doing."""
    number = NO_PLAN if is_over(battle) else choose_plan(battle, who, takes)
    if number == NO_PLAN:
        return False
    plan = battle.plans[number]
    if takes == k.LEGENDARY:
        who.legendary_left -= plan.cost
        plan.spent = plan.once_a_round
        note(battle, Happening.LEGENDARY, who.index, number, plan.cost, 0)
    spared = k.NOBODY
    for step in range(plan.step_count):
        move = battle.moves[plan.steps[step]]
        if is_over(battle) or move.heals or not (plan.again or can_use(battle, who, move)):
            continue
        # A part of a routine that could do nothing, such as frightening those who are past it, is left out.
        if plan.step_count == 1 or move.rolls_to_hit or worth_of(battle, who, move) > 0:
            target = _use(battle, who, move, plan.again, spared)
            spared = target if plan.different_targets else k.NOBODY
    return True


@rule
def _pay(battle: Battle, who: Combatant, move: Move) -> None:
    spend(battle, move.pool)
    who.slot_spent |= move.spends_slot
    move.active = move.sustained
    if move.concentration:
        who.concentrating = move.index


@rule
def _use(battle: Battle, who: Combatant, move: Move, again: bool, spared: int) -> int:
    """On anybody but the one `spared`. Gives its last target."""
    target = k.NOBODY
    for repeat in range(move.times):
        target = aim(battle, who, move, spared)
        if target == k.NOBODY:
            break
        if not again and not repeat:
            _pay(battle, who, move)
        what = Happening.ONCE_MORE if repeat else Happening.AGAIN if again else Happening.USES
        note(battle, what, who.index, move.index, 0, 0)
        was_up = battle.combatants[who.target].state == k.UP
        if not move.rolls_to_hit:
            roll_dice(battle, move, move.damage, False, 0)
        for place in range(choose_victims(battle, who, move, target)):
            strike(battle, who, move, battle.combatants[battle.victims[place]])
        if not _keep_target(battle, who, was_up):
            break
    return target


@rule
def _heal_allies(battle: Battle, who: Combatant) -> int:
    """What it took to heal; `NOTHING` if it did not."""
    number = choose_healing(battle, who)
    if number == NO_PLAN:
        return k.NOTHING
    move = battle.moves[battle.plans[number].steps[0]]
    _pay(battle, who, move)
    note(battle, Happening.USES, who.index, move.index, 0, 0)
    roll_dice(battle, move, move.damage, False, 0)
    amount = 0
    for place in range(move.damage.part_count):
        amount += move.damage.parts[place].rolled
    for index in range(battle.combatant_count):
        battle.combatants[index].tended = False
    for _ in range(move.targets):
        index = neediest(battle, who, move)
        if index != k.NOBODY:
            battle.combatants[index].tended = True
            heal(battle, battle.combatants[index], amount, Happening.HEALED)
    return battle.plans[number].takes
