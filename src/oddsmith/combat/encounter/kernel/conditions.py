"""Saving throws, the conditions that failing them brings, and concentration."""

from oddsmith.combat.encounter.kernel import layout as k
from oddsmith.combat.encounter.kernel.dice import d20, edge_of
from oddsmith.combat.encounter.kernel.events import note
from oddsmith.combat.encounter.kernel.jit import rule
from oddsmith.combat.encounter.kernel.layout import Battle, Combatant, Happening, Matchup, Move, Side


@rule
def matchup(battle: Battle, move: Move, target: Combatant) -> Matchup:
    return battle.matchups[move.index * battle.combatant_count + target.index]


@rule
def can_act(who: Combatant) -> bool:
    return who.state == k.UP and not who.conditions & k.INCAPACITATED


@rule
def has_left(battle: Battle, pool: int) -> bool:
    return pool != k.NO_POOL and battle.pools[pool].left > 0


@rule
def spend(battle: Battle, pool: int) -> bool:
    """Whether there was one to spend."""
    if not has_left(battle, pool):
        return False
    battle.pools[pool].left -= 1
    return True


@rule
def passes_save(battle: Battle, who: Combatant, ability: int, dc: int, magical: bool) -> bool:
    if ability <= k.DEX and not can_act(who):
        note(battle, Happening.FAILED_OUTRIGHT, who.index, ability, 0, dc)
        return False
    advantage = (magical and who.magic_resistance) or (ability == k.STR and who.rage_left > 0)
    disadvantage = ability == k.DEX and who.conditions & k.RESTRAINED != 0
    total = d20(battle, edge_of(advantage, disadvantage)) + who.saves[ability]
    note(battle, Happening.SAVED if total >= dc else Happening.FAILED, who.index, ability, total, dc)
    return total >= dc


@rule
def resists(battle: Battle, who: Combatant, move: Move) -> bool:
    """The save against a move. Legendary resistance is kept for lasting conditions and for heavy damage."""
    if passes_save(battle, who, move.ability, move.dc, move.magical):
        return True
    is_grave = move.conditions & ~k.PRONE & ~who.condition_immunity != 0 or 4 * move.damage.average >= who.hp
    if is_grave and spend(battle, who.resistance_pool):
        note(battle, Happening.RESISTED, who.index, k.NO_MOVE, battle.pools[who.resistance_pool].left, 0)
        return True
    return False


@rule
def immunities(who: Combatant) -> int:
    """A mindless rage keeps fear off, and suspends any that came before it."""
    return who.condition_immunity | (k.FRIGHTENED if who.mindless_rage and who.rage_left > 0 else 0)


@rule
def has_room_for(battle: Battle, move: Move, who: Combatant) -> bool:
    """Whether the move holds this one already, or could hold one more. The downed would be let go."""
    if not move.holds or matchup(battle, move, who).turns_left:
        return True
    side, held = battle.sides[who.side], 0
    for index in range(side.first, side.end):
        other = battle.combatants[index]
        held += int(other.state == k.UP and matchup(battle, move, other).turns_left > 0)
    return held < move.holds


@rule
def would_hinder(battle: Battle, move: Move, who: Combatant) -> bool:
    """Whether the move would give a new condition, or renew one that runs out as its maker's turn ends."""
    held = matchup(battle, move, who)
    is_last_turn = held.turns_left == 1 and battle.whose_turn == move.owner and held.since != battle.turn_number
    is_lapsing = move.until == k.MAKER_ENDS and is_last_turn
    is_new = move.conditions & ~immunities(who) & ~(0 if is_lapsing else who.conditions) != 0
    return is_new and has_room_for(battle, move, who)


@rule
def _let_go_of_the_downed(battle: Battle, move: Move, side: Side) -> None:
    for index in range(side.first, side.end):
        other = battle.combatants[index]
        if other.state != k.UP and matchup(battle, move, other).turns_left:
            _release(battle, other, move)


@rule
def afflict(battle: Battle, who: Combatant, move: Move) -> None:
    if move.holds:
        if not has_room_for(battle, move, who):
            return
        _let_go_of_the_downed(battle, move, battle.sides[who.side])
    conditions = move.conditions & ~immunities(who)
    if conditions & ~k.PRONE:
        held = matchup(battle, move, who)
        held.turns_left, held.since = move.rounds, battle.turn_number
    if conditions & ~who.conditions:
        note(battle, Happening.GAINS, who.index, move.index, conditions & ~who.conditions, 0)
    who.conditions |= conditions
    if conditions & k.INCAPACITATED:
        lose_hold(battle, who)


@rule
def _release(battle: Battle, who: Combatant, move: Move) -> None:
    """Ends what one move did to a combatant, who keeps any condition that another move also gave."""
    matchup(battle, move, who).turns_left = 0
    kept = k.PRONE
    for place in range(battle.lasting_count):
        other = battle.moves[battle.lasting[place]]
        if matchup(battle, other, who).turns_left:
            kept |= other.conditions
    if who.conditions & ~kept and who.state == k.UP:
        note(battle, Happening.LOSES, who.index, move.index, who.conditions & ~kept, 0)
    who.conditions &= kept


@rule
def _end_move(battle: Battle, move: Move) -> None:
    move.active = False
    foes = battle.sides[1 - battle.combatants[move.owner].side]
    for index in range(foes.first, foes.end):
        if matchup(battle, move, battle.combatants[index]).turns_left:
            _release(battle, battle.combatants[index], move)


@rule
def end_concentration(battle: Battle, who: Combatant) -> None:
    if who.concentrating != k.NO_MOVE:
        note(battle, Happening.CONCENTRATION_ENDS, who.index, who.concentrating, 0, 0)
        _end_move(battle, battle.moves[who.concentrating])
        who.concentrating = k.NO_MOVE


@rule
def drop_idle_concentration(battle: Battle, who: Combatant) -> None:
    """A spell that holds nobody, and cannot be used again, is let go."""
    if who.concentrating == k.NO_MOVE or battle.moves[who.concentrating].sustained:
        return
    foes = battle.sides[1 - who.side]
    for index in range(foes.first, foes.end):
        foe = battle.combatants[index]
        if foe.state == k.UP and matchup(battle, battle.moves[who.concentrating], foe).turns_left:
            return
    end_concentration(battle, who)


@rule
def lose_hold(battle: Battle, who: Combatant) -> None:
    """One who is incapacitated or down stops concentrating and grappling. One who is down stops frightening too."""
    end_concentration(battle, who)
    for place in range(battle.lasting_count):
        move = battle.moves[battle.lasting[place]]
        ends_with_owner = who.state != k.UP and (move.sustained or move.conditions == k.FRIGHTENED)
        if move.owner == who.index and (ends_with_owner or move.grapple):
            _end_move(battle, move)


@rule
def tries_to_escape(battle: Battle, who: Combatant) -> bool:
    """Whether it spent its action so. Against a grapple it fights on, since it would only be seized again."""
    if not who.conditions & ~k.PRONE:
        return False
    for place in range(battle.lasting_count):
        move = battle.moves[battle.lasting[place]]
        if move.escape_dc != k.NO_DC and not move.grapple and matchup(battle, move, who).turns_left:
            edge = edge_of(who.rage_left > 0, who.conditions & ~immunities(who) & (k.POISONED | k.FRIGHTENED) != 0)
            total = d20(battle, edge) + max(who.saves[k.STR], who.saves[k.DEX])
            outcome = Happening.ESCAPED if total >= move.escape_dc else Happening.STILL_HELD
            note(battle, outcome, who.index, move.index, total, move.escape_dc)
            if total >= move.escape_dc:
                _release(battle, who, move)
            return True
    return False


@rule
def _count_down(battle: Battle, who: Combatant, move: Move) -> None:
    held = matchup(battle, move, who)
    if held.turns_left > 1:
        held.turns_left -= 1
        return
    if who.state != k.DEAD:
        note(battle, Happening.WEARS_OFF, who.index, move.index, 0, 0)
    held.immune = move.immune_after and move.repeats
    _release(battle, who, move)


@rule
def run_down(battle: Battle, who: Combatant, until: int) -> None:
    """Counts down its own conditions that wait for this moment of its turn."""
    if who.conditions & ~k.PRONE:
        for place in range(battle.lasting_count):
            move = battle.moves[battle.lasting[place]]
            if move.until == until and matchup(battle, move, who).turns_left:
                _count_down(battle, who, move)


@rule
def run_down_given(battle: Battle, maker: Combatant, until: int) -> None:
    """Counts down the conditions that it gave. The turn in which it gave them is not its next."""
    foes = battle.sides[1 - maker.side]
    for place in range(battle.lasting_count):
        move = battle.moves[battle.lasting[place]]
        if move.owner == maker.index and move.until == until:
            for index in range(foes.first, foes.end):
                held = matchup(battle, move, battle.combatants[index])
                if held.turns_left and held.since != battle.turn_number:
                    _count_down(battle, battle.combatants[index], move)


@rule
def shake_off(battle: Battle, who: Combatant) -> None:
    """At the end of a turn: conditions run down, and saves are repeated."""
    if not who.conditions & ~k.PRONE:
        return
    run_down(battle, who, k.TARGET_ENDS)
    for place in range(battle.lasting_count):
        move = battle.moves[battle.lasting[place]]
        held = matchup(battle, move, who)
        if held.turns_left and move.repeats:
            note(battle, Happening.SAVES_AGAIN, who.index, move.index, 0, 0)
            if resists(battle, who, move):
                held.immune = move.immune_after
                _release(battle, who, move)
