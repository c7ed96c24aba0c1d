"""Trials. Each is one or more fights in a row, with any rests between them."""

from oddsmith.combat.encounter.kernel import layout as k
from oddsmith.combat.encounter.kernel.appraisal import appraise
from oddsmith.combat.encounter.kernel.conditions import matchup, spend
from oddsmith.combat.encounter.kernel.dice import d20, happens, roll, start_stream
from oddsmith.combat.encounter.kernel.events import note
from oddsmith.combat.encounter.kernel.harm import heal
from oddsmith.combat.encounter.kernel.jit import rule
from oddsmith.combat.encounter.kernel.layout import Battle, Combatant, Happening, Stage
from oddsmith.combat.encounter.kernel.turns import (
    is_over,
    pass_turn,
    refresh_legendary_actions,
    take_legendary_actions,
    take_turn,
)

_TIE_BREAKS = 3
_INITIATIVE_SPAN = 1024  # Wider than any two totals can differ.


@rule
def run_trials(battle: Battle, first: int, end: int) -> None:
    """Adds the trials with these numbers to the tallies."""
    appraise(battle)
    for trial in range(first, end):
        start_stream(battle, trial)
        _tally_trial(battle, _run_trial(battle))


@rule
def _run_trial(battle: Battle) -> int:
    for index in range(battle.combatant_count):
        who = battle.combatants[index]
        who.hp, who.state = who.most_hp, k.UP
    for number in range(battle.pool_count):
        battle.pools[number].left = battle.pools[number].most
    for number in range(battle.stage_count):
        stage = battle.stages[number]
        note(battle, Happening.FIGHT, k.NOBODY, k.NO_MOVE, number, 0)
        outcome = _fight(battle, stage)
        battle.tallies[stage.tally].now, battle.tallies[stage.tally + 1].now = 1, int(outcome == k.WON)
        battle.tallies[k.ROUNDS].now += battle.round_number
        if outcome != k.WON:
            return outcome
        if number + 1 < battle.stage_count:
            _rest(battle, stage.rest)
    return k.WON


@rule
def _fight(battle: Battle, stage: Stage) -> int:
    battle.sides[k.MONSTERS].first, battle.sides[k.MONSTERS].end = stage.first, stage.end
    _clear_the_field(battle)
    count = has_legends = 0
    for number in range(2):
        side = battle.sides[number]
        side.standing = 0
        for index in range(side.first, side.end):
            who = battle.combatants[index]
            if who.state != k.DEAD:
                _enter(battle, who, stage.surprised == number, count)
                side.standing += 1
                count += 1
                has_legends |= who.legendary_actions
    for place in range(count):
        who = battle.combatants[battle.order[place]]
        note(battle, Happening.INITIATIVE, who.index, k.NO_MOVE, who.initiative_total, 0)
    for round_number in range(1, battle.round_limit + 1):
        battle.round_number = round_number
        note(battle, Happening.ROUND, k.NOBODY, k.NO_MOVE, round_number, 0)
        for place in range(count):
            who = battle.combatants[battle.order[place]]
            if who.state == k.DEAD:
                if who.keeps_time:
                    pass_turn(battle, who)
                continue
            take_turn(battle, who)
            if has_legends:
                take_legendary_actions(battle, who, count)
            if is_over(battle):
                return k.WON if battle.sides[k.PARTY].standing else k.LOST
    return k.STALLED


@rule
def _clear_the_field(battle: Battle) -> None:
    for place in range(battle.lasting_count):
        move = battle.moves[battle.lasting[place]]
        move.active = False
        for index in range(battle.combatant_count):
            against = matchup(battle, move, battle.combatants[index])
            against.turns_left, against.immune = 0, False


@rule
def _enter(battle: Battle, who: Combatant, surprised: bool, count: int) -> None:
    """Readies a combatant, and puts it in its place among the `count` who have rolled initiative."""
    who.conditions = who.rage_left = 0
    who.concentrating, who.vexed = k.NO_MOVE, k.NOBODY
    who.scorched = who.shielded = who.exposed = who.slot_spent = who.slips_through = False
    who.has_reaction, who.spending = True, happens(battle, battle.sides[who.side].resources)
    who.surprised = surprised and battle.surprise_skips_turn
    refresh_legendary_actions(battle, who)

    # Ties are rolled again. Those rolls are made now, as the lower digits of one number.
    edge = -int(surprised and not battle.surprise_skips_turn)
    who.place = who.initiative_total = d20(battle, edge) + who.initiative
    for _ in range(_TIE_BREAKS):
        who.place = who.place * _INITIATIVE_SPAN + d20(battle, edge) + who.initiative
    while count > 0 and battle.combatants[battle.order[count - 1]].place < who.place:
        battle.order[count] = battle.order[count - 1]
        count -= 1
    battle.order[count] = who.index


@rule
def _rest(battle: Battle, rest: int) -> None:
    note(battle, Happening.REST, k.NOBODY, k.NO_MOVE, rest, 0)
    for index in range(battle.sides[k.PARTY].end):
        who = battle.combatants[index]
        if who.state == k.DEAD:
            continue
        heal(battle, who, who.most_hp if rest == k.REST_LONG else int(who.hp == 0), Happening.HEALED)
        mean_gain = (who.hit_die + 1) / 2 + who.hit_die_plus
        while rest == k.REST_SHORT and who.hp + mean_gain <= who.most_hp and spend(battle, who.hit_dice_pool):
            heal(battle, who, roll(battle, who.hit_die) + who.hit_die_plus, Happening.HEALED)
        for number in range(who.first_pool, who.end_pool):
            pool = battle.pools[number]
            if pool.per == k.FIGHT or rest == k.REST_LONG or (rest == k.REST_SHORT and pool.per == k.SHORT_REST):
                pool.left = pool.most


@rule
def _tally_trial(battle: Battle, outcome: int) -> None:
    tallies = battle.tallies
    tallies[outcome].now = 1
    for index in range(battle.sides[k.PARTY].end):
        who = battle.combatants[index]
        died = int(who.state == k.DEAD or outcome == k.LOST)
        tallies[who.tally + 1].now = died
        tallies[k.ANY_DROP].now |= tallies[who.tally].now
        tallies[k.ANY_DEATH].now |= died
        if outcome == k.WON:
            tallies[who.tally + 2].now = who.hp
            for number in range(who.first_pool, who.end_pool):
                tallies[battle.pools[number].tally].now = battle.pools[number].left
    for number in range(battle.tally_count):
        tally = tallies[number]
        tally.total += tally.now
        tally.squares += tally.now * tally.now
        tally.now = 0
