"""Pasted stat blocks, and searching the bestiary."""

import re
from difflib import get_close_matches

from oddsmith import figures
from oddsmith.combat.creatures import bestiary
from oddsmith.combat.creatures.model import Creature
from oddsmith.combat.statblocks import parse_creatures
from oddsmith.documents import plain_name
from oddsmith.report import statblocks
from oddsmith.report.blocks import Sentences
from oddsmith.web.answers.request import Answer, Request, at_fault

_MOST_SHOWN = 12
_LONGEST_SEARCH = 100


def statblock(request: Request) -> Answer:
    with at_fault("statblocks"):
        creatures = parse_creatures(request.typed("text"), "The stat blocks", request.limits)
    rest = [f"And {len(creatures) - _MOST_SHOWN:,} more."] * (len(creatures) > _MOST_SHOWN)
    return Answer(
        lambda: statblocks.as_json(creatures),
        lambda: [*(block for each in creatures[:_MOST_SHOWN] for block in statblocks.blocks(each)), Sentences(rest)],
    )


def search(request: Request) -> Answer:
    found = _matching(plain_name(request.text("search")[:_LONGEST_SEARCH]))
    entries = [
        {
            "name": each.name,
            "type": each.type,
            "challenge": statblocks.challenge_as_json(each),
            "challenge_fraction": _challenge(each),
            "ac": each.ac,
            "hp": each.hp,
        }
        for each in found
    ]
    return Answer(
        lambda: {"monsters": entries}, lambda: [Sentences([f"{figures.plural(len(found), 'monster')} found."])]
    )


def _matching(typed: str) -> list[Creature]:
    """By words of the name or type, and by "CR 3". The monster so named comes first."""
    monsters = bestiary.monsters()
    if rating := re.search(r"\bcr ?([0-9/]+)", typed):
        monsters = tuple(each for each in monsters if _challenge(each) == rating[1])
        typed = typed.replace(rating[0], "").strip()
    named = bestiary.find(typed, monsters)
    holding = [
        each for each in monsters if all(word in plain_name(f"{each.name} {each.type}") for word in typed.split())
    ]
    by_name = {plain_name(each.name): each for each in monsters}
    found = [*filter(None, [named]), *(each for each in holding if each is not named)]
    return found or [by_name[name] for name in get_close_matches(typed, by_name, cutoff=0.7)]


def _challenge(creature: Creature) -> str:
    return figures.fraction(creature.challenge or 0)
