"""The record of a fight, which is kept only for a replay."""

from oddsmith.combat.encounter.kernel.jit import rule
from oddsmith.combat.encounter.kernel.layout import MOST_EVENTS, Battle, Happening


@rule
def note(battle: Battle, what: Happening, who: int, move: int, number: int, other: int) -> None:
    if battle.narrating and battle.event_count < MOST_EVENTS:
        event = battle.events[battle.event_count]
        event.what, event.who, event.move, event.number, event.other = what.value, who, move, number, other
        battle.event_count += 1
