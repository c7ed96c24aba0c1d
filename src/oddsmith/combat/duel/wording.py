"""A duel in plain words, and the rulings that its numbers rest on."""

from oddsmith import figures
from oddsmith.combat.attack import rulings as turn_rulings
from oddsmith.combat.duel.model import EXCHANGE, RATES, Duel, Duelist

_EXCHANGE_RULINGS = (
    "The first fighter attacks, and they swap roles after each exchange until one is at 0 HP.",
    "A crit always lands for strength + 1. Other strikes may miss or be dodged, and deal half to full strength.",
    "A living defender strikes back once if the attack did not land, or if it guards.",
)
_D20_RULINGS = (
    "Initiative is d20 + its bonus, with ties rolled again. The two then take turns until one is at 0 HP.",
    "An effect changes only the attacks of the fighter who caused it, and not its target's own.",
    "The fight's length counts both fighters' turns.",
    "A fighter whose chance to drop in a round settles below 1e-100 is taken never to drop.",
)


def describe(duel: Duel) -> str:
    return ". ".join(describe_fighter(duel, index) for index in range(len(duel.fighters)))


def describe_fighter(duel: Duel, index: int) -> str:
    fighter = duel.fighters[index]
    if duel.rules == EXCHANGE:
        return f"{fighter.name}: {_stats(fighter)}"
    turn = _against_next(duel, index).turn_of(0)
    return f"{fighter.name}: initiative {fighter.stats['initiative']:+}; {turn_rulings.describe(turn)}"


def rulings(duel: Duel) -> tuple[str, ...]:
    if duel.rules == EXCHANGE:
        return _EXCHANGE_RULINGS
    turns = [_against_next(duel, index).turn_of(0) for index in range(len(duel.fighters))]
    listed = (ruling for turn in turns for ruling in turn_rulings.rulings(turn) if ruling != turn_rulings.ONE_SIDED)
    return (*_D20_RULINGS, *dict.fromkeys(listed))


def _against_next(duel: Duel, index: int) -> Duel:
    return duel._replace(fighters=(duel.fighters[index], duel.fighters[(index + 1) % len(duel.fighters)]))


def _stats(fighter: Duelist) -> str:
    stats = [f"{name} {figures.outcome(value)}{'%' * (name in RATES)}" for name, value in fighter.stats.items()]
    return ", ".join(stats + ["guards"] * fighter.guard)
