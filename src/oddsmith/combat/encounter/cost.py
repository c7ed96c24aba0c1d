"""What a whole job is likely to cost, so that one of hours is refused before it starts."""

import math

from oddsmith.combat.creatures.model import Creature
from oddsmith.combat.encounter.model import Encounter, headcount
from oddsmith.combat.encounter.repertoire import repertoire_of, unbeatable
from oddsmith.errors import LimitError
from oddsmith.limits import Limits

#: A job may take this many times the `work` limit, which by default comes to about ten minutes.
_ALLOWANCE = 40
_USUAL_ROUNDS = 4
# In steps: a turn, one blow, and weighing one foe.
_TURN, _BLOW, _GLANCE = 0.1, 0.05, 0.006


def steps_a_trial(encounter: Encounter) -> float:
    """A rough figure, which is the same on every machine."""
    steps = 0.0
    for fight in encounter.fights:
        sides = ((encounter.party, fight.monsters), (fight.monsters, encounter.party))
        can_end = not all(unbeatable(foes, by=side) for side, foes in sides)
        rounds = min(_USUAL_ROUNDS, encounter.round_limit) if can_end else encounter.round_limit
        for side, foes in sides:
            size = headcount(foes)
            steps += rounds * sum(count * _steps_a_turn(creature, size) for creature, count in side)
    return steps


def check_cost(limits: Limits, steps: float) -> None:
    if steps > _ALLOWANCE * limits.work:
        needed = math.ceil(steps / _ALLOWANCE)
        raise LimitError(
            f"These fights would take about {steps:,.0f} steps of work. "
            f"They may take {_ALLOWANCE} times {limits.work:,}, which is the limit.",
            hint=f"Ask for fewer trials, or raise it with --limit work={needed}, "
            f"or in Python with limits=Limits(work={needed}).",
        )


def _steps_a_turn(creature: Creature, foes: int) -> float:
    actions = [*creature.actions, *(spell.action for spell in repertoire_of(creature).spells)]
    areas = sum(bool(action.area) or action.targets > 1 for action in actions)
    blows = [action.times for action in creature.actions] + [len(each.actions) for each in creature.multiattacks]
    weighing = _GLANCE * (len(actions) + foes * (2 + areas))
    return _TURN + weighing + _BLOW * (max(blows, default=1) + creature.legendary_actions)
