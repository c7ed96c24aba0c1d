"""The rule of a turn, in pure steps: what is checked, what it sets off, what is dealt and what comes next.

`playing.py` takes these steps with dice, and `strategy.py` takes them with distributions.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from oddsmith.combat.amounts import Amount
from oddsmith.combat.attack.model import OUTCOMES, Attack, Effect, Outcome, Rider, Save, Target, Turn
from oddsmith.combat.checks import Check, Degree, natural_die
from oddsmith.combat.damage import Blow, Part, Portion, Scale
from oddsmith.errors import OddsmithError

_MOST_PENALTIES = 2
_EVADED = ("", "dex", "reflex")

#: Riders that were set off, by place, each with the outcome of its save ("hit" if it has none).
Fired: TypeAlias = tuple[tuple[int, Outcome], ...]


class Lasting(NamedTuple):
    stacks: int = 0
    turns: int | None = 0


class State(NamedTuple):
    """All that the rest of the fight depends on, the target's HP aside."""

    #: The attacks still to come, by place. Granted ones come first.
    granted: tuple[int, ...]
    planned: tuple[int, ...]
    penalties: int
    #: For each rider; None where it has no such limit.
    left_this_turn: tuple[int | None, ...]
    left_this_fight: tuple[int | None, ...]
    effects: tuple[Lasting, ...]

    @property
    def is_over(self) -> bool:
        return not (self.granted or self.planned)

    @property
    def attack(self) -> int:
        return (self.granted or self.planned)[0]


def first_state(turn: Turn) -> State:
    planned = tuple(index for index, attack in enumerate(turn.attacks) for _ in range(attack.times))
    per_turn = tuple(rider.per_turn for rider in turn.riders)
    return State((), planned, 0, per_turn, tuple(r.per_fight for r in turn.riders), (Lasting(),) * len(turn.effects))


def next_turn(turn: Turn, state: State) -> State:
    effects = tuple(
        lasting
        if lasting.turns is None
        else lasting._replace(turns=lasting.turns - 1)
        if lasting.turns > 1
        else Lasting()
        for lasting in state.effects
    )
    return first_state(turn)._replace(left_this_fight=state.left_this_fight, effects=effects)


def regeneration(turn: Turn, state: State) -> int:
    """What a living target regains, after a turn that ended in this state."""
    return 0 if any(effect.stops_regeneration for effect, _ in _active(turn, state)) else turn.target.regeneration


def check_for(turn: Turn, state: State) -> Check:
    attack, target = turn.attacks[state.attack], turn.target
    if attack.save:
        return save_check(turn, state, attack.save, target)
    if target.ac is None:
        raise OddsmithError(
            f"{turn.name}: The target's AC is missing.",
            hint="Give the target one, such as 15: `ac` in a file, or --ac.",
        )
    advantage, disadvantage = attack.advantage, attack.disadvantage
    ac, bonus = target.ac, attack.bonus.flat - state.penalties * attack.multiple_attack_penalty
    for effect, stacks in _active(turn, state):
        too_far = effect.ranged_disadvantage and attack.ranged
        advantage |= effect.advantage and not too_far
        disadvantage |= effect.disadvantage or too_far
        ac += effect.ac * stacks
        bonus += effect.bonus * stacks
    die = natural_die(advantage, disadvantage, attack.best_of, attack.reroll_d20_up_to)
    scoring = turn.rules.attack_scoring
    return Check(die, Amount(attack.bonus.dice, bonus), ac, scoring, attack.crit_range, attack.crit_needs_hit)


def save_check(turn: Turn, state: State, save: Save, target: Target) -> Check:
    dc = save.dc + (turn.attacks[state.attack].bonus.flat if save.adds_bonus else 0)
    change = sum(effect.save_bonus * stacks for effect, stacks in _active(turn, state))
    bonus = (target.save_bonus(save.ability) or Amount()).plus(Amount((), change))
    return Check(natural_die(target.save_advantage, target.save_disadvantage), bonus, dc, turn.rules.save_scoring)


def outcome_of(turn: Turn, state: State, degree: Degree) -> Outcome:
    if turn.attacks[state.attack].save:
        return save_outcome(degree)
    if degree == Degree.SUCCESS and any(effect.hits_crit for effect, _ in _active(turn, state)):
        return "crit"
    return OUTCOMES[degree]


def save_outcome(degree: Degree) -> Outcome:
    return OUTCOMES[Degree.CRITICAL_SUCCESS - degree]


def available(turn: Turn, state: State, check: Check, outcome: Outcome) -> list[int]:
    """The riders that this outcome sets off, or that the best play may choose to spend on it."""
    needs = {"": True, "with advantage": check.die.dice > 1 and check.die.keeps_highest}
    needs["without disadvantage"] = check.die.keeps_highest
    return [
        index
        for index, rider in enumerate(turn.riders)
        if outcome in rider.outcomes
        and state.attack in rider.on
        and needs[rider.needs]
        and state.left_this_turn[index] != 0
        and state.left_this_fight[index] != 0
        and (rider.during is None or state.effects[rider.during].stacks)
        and (outcome == "crit" or _spends_without_crit(rider, state))
    ]


def _spends_without_crit(rider: Rider, state: State) -> bool:
    if rider.spend == "crit or last":
        return rider.on.isdisjoint((state.granted + state.planned)[1:])
    return rider.spend != "crit only"


def blow_of(turn: Turn, attack: Attack, outcome: Outcome, fired: Fired, target: Target) -> Blow:
    weapon_type = attack.damage[0].type
    doubled: list[Part] = []
    undoubled = list(attack.crit_extra if outcome == "crit" else ())
    behind_saves = []
    for index, saved in fired:
        rider = turn.riders[index]
        parts = tuple(part if part.type else part._replace(type=weapon_type) for part in rider.damage)
        if save := rider.damage_save:
            behind_saves.append(Portion(parts, _save_scale(turn, save, saved, target)))
        else:
            (doubled if rider.doubles and outcome in ("hit", "crit") else undoubled).extend(parts)
    if attack.save:
        main = Portion((*attack.damage, *doubled), _save_scale(turn, attack.save, outcome, target))
    elif outcome == "crit":
        main = _critical((*attack.crit_damage, *doubled), attack.crit)
    else:
        main = Portion((*attack.damage, *doubled) if outcome == "hit" else attack.miss_damage * (outcome == "miss"))
    # Unscaled parts join the others before the floor at 0, so that a penalty counts against them too.
    portions = [Portion(main.parts + tuple(undoubled))] if main.scale == "full" else [main, Portion(tuple(undoubled))]
    return tuple(portion for portion in (*portions, *behind_saves) if portion.parts and portion.scale != "none")


def _critical(parts: Sequence[Part], crit: str) -> Portion:
    if crit in ("double total", "normal"):
        return Portion(tuple(parts), "full" if crit == "normal" else "double")
    again = [Amount(a.dice) if crit == "double dice" else Amount((), a.highest_dice or 0) for a, _, _ in parts]
    return Portion(tuple(p._replace(amount=p.amount.plus(more)) for p, more in zip(parts, again, strict=True)))


def _save_scale(turn: Turn, save: Save, outcome: Outcome, target: Target) -> Scale:
    evades = target.evasion and save.on_save == "half" and save.ability in _EVADED
    has_degrees = turn.rules.save_scoring == "degrees"
    if outcome in ("hit", "crit"):
        return "double" if outcome == "crit" else "half" if evades and not has_degrees else "full"
    if outcome == "fumble" or evades or save.on_save == "none":
        return "none"
    return "half, at least 1" if has_degrees else "half"


def after(turn: Turn, state: State, fired: Fired) -> State:
    """The state once the attack and its riders are done."""
    granted, planned, penalties, this_turn, this_fight, lasting = state
    effects = list(lasting)
    if turn.attacks[state.attack].save is None:
        effects = [Lasting() if e.ends_with_attack else now for e, now in zip(turn.effects, effects, strict=True)]
        if any(attack.multiple_attack_penalty for attack in turn.attacks):
            penalties = min(penalties + 1, _MOST_PENALTIES)
    granted, planned = (granted[1:], planned) if granted else ((), planned[1:])
    for index, saved in fired:
        rider = turn.riders[index]
        this_turn, this_fight = _spent(this_turn, index), _spent(this_fight, index)
        if saved in ("hit", "crit"):
            if rider.effect is not None:
                effect = turn.effects[rider.effect]
                effects[rider.effect] = Lasting(min(effects[rider.effect].stacks + 1, effect.stacks), effect.turns)
            if rider.attack is not None:
                granted += (rider.attack,)
    return State(granted, planned, penalties, this_turn, this_fight, tuple(effects))


def _spent(left: tuple[int | None, ...], index: int) -> tuple[int | None, ...]:
    uses = left[index]
    return left if uses is None else (*left[:index], uses - 1, *left[index + 1 :])


def _active(turn: Turn, state: State) -> list[tuple[Effect, int]]:
    return [(effect, now.stacks) for effect, now in zip(turn.effects, state.effects, strict=True) if now.stacks]
