"""Damage, healing, dropping and dying."""

from oddsmith.combat.encounter.kernel import layout as k
from oddsmith.combat.encounter.kernel.conditions import end_concentration, lose_hold, passes_save
from oddsmith.combat.encounter.kernel.dice import roll
from oddsmith.combat.encounter.kernel.events import note
from oddsmith.combat.encounter.kernel.jit import rule
from oddsmith.combat.encounter.kernel.layout import Battle, Combatant, Dice, Happening, Move


@rule
def roll_dice(battle: Battle, move: Move, dice: Dice, doubled: bool, more: int) -> None:
    """Leaves each part's total in the part. The first is the weapon's: it alone is rerolled, or gets `more` dice."""
    for place in range(dice.part_count):
        part = dice.parts[place]
        part.rolled = part.plus
        count = part.count + more if place == 0 and part.count else part.count
        for _ in range(2 * count if doubled else count):
            face = roll(battle, part.sides)
            if place == 0:
                face = max(move.die_minimum, roll(battle, part.sides) if face <= move.reroll_up_to else face)
            part.rolled += face


@rule
def add_to_blow(battle: Battle, dice: Dice, share: int, weapon_type: int) -> None:
    if share == k.NO_DAMAGE:
        return
    for place in range(dice.part_count):
        part = dice.parts[place]
        damage_type = weapon_type if part.type == k.WEAPON_TYPE else part.type
        battle.blow_types |= 1 << damage_type
        if share == k.HALF_DAMAGE:
            battle.halved_blow[damage_type] += part.rolled
        else:
            battle.blow[damage_type] += part.rolled


@rule
def after_defences(target: Combatant, damage: int, damage_type: int, magical: bool) -> int:
    bit, source = 1 << damage_type, int(magical)
    if bit & target.immunity[source]:
        return 0
    if bit & target.resistance[source] or (target.rage_left > 0 and bit & k.PHYSICAL):
        damage //= 2
    return 2 * damage if bit & target.vulnerability[source] else damage


@rule
def land_blow(battle: Battle, move: Move, target: Combatant, crit: bool, dodged: bool) -> None:
    """Deals the blow in hand. Defences apply once to each type of it."""
    damage = types = damage_type = 0
    while battle.blow_types >> damage_type:
        if battle.blow_types >> damage_type & 1:
            rolled = max(0, battle.blow[damage_type]) + max(0, battle.halved_blow[damage_type]) // 2
            dealt = after_defences(target, rolled // 2 if dodged else rolled, damage_type, move.magical)
            damage += dealt
            types |= int(dealt > 0) << damage_type
            battle.blow[damage_type] = battle.halved_blow[damage_type] = 0
        damage_type += 1
    if battle.blow_types:
        note(battle, Happening.DAMAGE, target.index, types, damage, max(0, target.hp - damage))
    battle.blow_types = 0
    if types & target.regeneration_stopped_by:
        target.scorched = True
    if damage > 0 and target.state == k.UP:
        _hurt_standing(battle, move, target, damage, crit or types & k.RADIANT != 0)
    elif damage > 0 and target.state != k.FALLEN:
        _fail_death_saves(battle, target, 3 if damage >= target.most_hp else 2 if crit else 1)


@rule
def _hurt_standing(battle: Battle, move: Move, target: Combatant, damage: int, is_final: bool) -> None:
    """`is_final` damage is that which undead fortitude cannot withstand."""
    lost = min(damage, target.hp)
    may_endure = lost == target.hp and target.undead_fortitude and not is_final
    if may_endure and passes_save(battle, target, k.CON, 5 + damage, False):
        note(battle, Happening.ENDURES, target.index, k.NO_MOVE, 0, 0)
        lost -= 1
    target.hp -= lost
    if move.tally != k.NO_TALLY:
        battle.tallies[move.tally].now += lost
        battle.tallies[move.tally + 1].now += int(target.hp == 0)
    if target.hp == 0:
        _drop(battle, target, damage - lost)
    elif target.concentrating != k.NO_MOVE and not passes_save(battle, target, k.CON, max(10, damage // 2), False):
        end_concentration(battle, target)


@rule
def _drop(battle: Battle, who: Combatant, excess: int) -> None:
    if who.regenerates_from_zero:
        who.state = k.FALLEN
    elif who.makes_death_saves and excess < who.most_hp:
        who.state = k.DYING
    else:
        who.state = k.DEAD
    note(battle, Happening.DIES if who.state == k.DEAD else Happening.DROPS, who.index, k.NO_MOVE, excess, 0)
    battle.sides[who.side].standing -= 1
    who.successes = who.failures = who.rage_left = 0
    who.conditions |= k.PRONE & ~who.condition_immunity
    if who.tally != k.NO_TALLY:
        battle.tallies[who.tally].now = 1
    lose_hold(battle, who)


@rule
def _fail_death_saves(battle: Battle, who: Combatant, failures: int) -> None:
    who.failures += failures
    who.state = k.DEAD if who.failures >= 3 else k.DYING
    what = Happening.DIES if who.state == k.DEAD else Happening.DEATH_FAILURES
    note(battle, what, who.index, k.NO_MOVE, 0, who.failures)


@rule
def make_death_save(battle: Battle, who: Combatant) -> None:
    natural = roll(battle, 20)
    note(battle, Happening.DEATH_SAVE, who.index, k.NO_MOVE, natural, 0)
    if natural == 20:
        heal(battle, who, 1, Happening.HEALED)
    elif natural < 10:
        _fail_death_saves(battle, who, 2 if natural == 1 else 1)
    elif who.successes == 2:
        who.state, who.successes, who.failures = k.STABLE, 0, 0
        note(battle, Happening.STABLE, who.index, k.NO_MOVE, 0, 0)
    else:
        who.successes += 1


@rule
def heal(battle: Battle, who: Combatant, amount: int, how: Happening) -> None:
    gained = min(amount, who.most_hp - who.hp)
    if gained <= 0:
        return
    if who.state != k.UP:
        who.state = k.UP
        battle.sides[who.side].standing += 1
    who.hp += gained
    note(battle, how, who.index, k.NO_MOVE, gained, who.hp)


@rule
def regenerate(battle: Battle, who: Combatant) -> None:
    if who.regeneration and not who.scorched and (who.state == k.UP or who.state == k.FALLEN):
        heal(battle, who, who.regeneration, Happening.REGENERATES)
    if who.state == k.FALLEN:
        who.state = k.DEAD
        note(battle, Happening.STAYS_DOWN, who.index, k.NO_MOVE, 0, 0)
    who.scorched = False
