"""One trial in words. The compiled kernel plays it again, this time keeping a record."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from oddsmith.combat.creatures.dice_text import TYPES
from oddsmith.combat.creatures.model import ABILITIES, CONDITIONS
from oddsmith.combat.encounter.kernel import layout as k
from oddsmith.combat.encounter.kernel.layout import Happening
from oddsmith.combat.encounter.model import RESTS, Encounter
from oddsmith.combat.encounter.packing import Packed
from oddsmith.combat.encounter.running import check_run, load_kernel
from oddsmith.numeric import between, whole

_OUTCOMES = {k.WON: "win", k.LOST: "tpk", k.STALLED: "stalemate"}
_ENDINGS = {"win": "The party wins.", "tpk": "The whole party is down.", "stalemate": "Stalemate, at the round limit."}
_EDGES = {1: " with advantage", 0: "", -1: " with disadvantage"}
_LEGENDARY = "Legendary action:"

#: Each of these begins a line.
_OPENINGS = {
    Happening.SURPRISED: "{who} is surprised.",
    Happening.HELPLESS: "{who} is {conditions}, and cannot act.",
    Happening.USES: "{who} uses {move}.",
    Happening.AGAIN: "{who} keeps up {move}.",
    Happening.LEGENDARY: _LEGENDARY,
    Happening.STANDS: "{who} stands up.",
    Happening.ESCAPED: "{who} struggles free ({number} against DC {other}).",
    Happening.STILL_HELD: "{who} struggles in vain ({number} against DC {other}).",
    Happening.DEATH_SAVE: "{who} rolls {number} on a death save.",
    Happening.REGENERATES: "{who} regenerates {number} ({other} HP).",
    Happening.RECHARGES: "{who} recharges {pool}.",
    Happening.RAGES: "{who} rages.",
    Happening.SURGES: "{who} uses action surge.",
    Happening.IDLE: "{who} can do nothing useful.",
    Happening.SAVES_AGAIN: "{who} tries to shake off {move}.",
    Happening.WEARS_OFF: "The effect of {move} runs out.",
    Happening.STAYS_DOWN: "{who} cannot regenerate, and dies.",
}
#: These go on with it.
_SEQUELS = {
    Happening.ONCE_MORE: "Again:",
    Happening.MISS: "{number}{edge} misses {who}.",
    Happening.HIT: "{number}{edge} hits {who}.",
    Happening.CRIT: "{number}{edge} is a crit on {who}.",
    Happening.RIDER: "Adds {move}{slot}.",
    Happening.SAVED: "{who} saves ({ability} {number} against DC {other}).",
    Happening.FAILED: "{who} fails ({ability} {number} against DC {other}).",
    Happening.FAILED_OUTRIGHT: "{who} cannot save ({ability}).",
    Happening.RESISTED: "{who} uses legendary resistance ({number} left).",
    Happening.DAMAGE: "{who} takes {number} {types} ({other} HP).",
    Happening.GAINS: "{who} is {conditions}.",
    Happening.LOSES: "{who} is no longer {conditions}.",
    Happening.DROPS: "{who} drops.",
    Happening.DIES: "{who} dies.",
    Happening.ENDURES: "{who} stays up at 1 HP.",
    Happening.STABLE: "{who} is stable.",
    Happening.HEALED: "{who} regains {number} ({other} HP).",
    Happening.SHIELDS: "{who} casts shield{slot}.",
    Happening.DODGES: "{who} halves it with uncanny dodge.",
    Happening.CONCENTRATION_ENDS: "{who} stops concentrating on {move}.",
    Happening.DEATH_FAILURES: "Failed death saves: {other}.",
}


class Replay(NamedTuple):
    number: int
    #: "win", "tpk" or "stalemate".
    outcome: str
    rounds: int
    lines: tuple[str, ...]


def replay(encounter: Encounter, number: int, *, seed: int = 0, style: str = "typical") -> Replay:
    """Trial `number`, counting from 1, of any run with this seed and style."""
    check_run(encounter, 1, seed)
    between(whole(number, "The fight's number"), "The fight's number", 1, 10**18)
    packed = Packed(encounter, encounter.tactics_in(style), seed)
    packed.battle["narrating"] = True
    load_kernel()(packed.battles, number - 1, number)
    sums = packed.harvest()
    outcome = next(name for tally, name in _OUTCOMES.items() if sums[tally][0])
    events = packed.battle["events"][: packed.battle["event_count"]].tolist()
    lines = list(_lines(encounter, packed, events))
    lines += ["The rest is too long to tell."] * (len(events) == k.MOST_EVENTS)
    return Replay(number, outcome, sums[k.ROUNDS][0], (*lines, _ENDINGS[outcome]))


def _lines(encounter: Encounter, packed: Packed, events: list[tuple[int, int, int, int, int]]) -> Iterator[str]:
    line = ""
    rolls: list[tuple[int, str]] = []
    for code, who, subject, number, other in events:
        what, opening = Happening(code), ""
        if what == Happening.INITIATIVE:
            rolls.append((number, packed.names[who]))
        elif what == Happening.FIGHT:
            opening = f"{encounter.fights[number].name} begins." if len(encounter.fights) > 1 else ""
        elif what == Happening.REST:
            opening = (
                "The party goes straight on." if number == k.NO_REST else f"The party takes a {RESTS[number]} rest."
            )
        elif what == Happening.ROUND:
            if rolls:
                yield from filter(None, [line])
                line, rolls = f"Initiative: {', '.join(f'{name} ({roll})' for roll, name in rolls)}.", []
            opening = f"Round {number}"
        elif what == Happening.USES and line.strip() == _LEGENDARY:
            line += " " + _sentence(_OPENINGS[what], packed, who, subject, number, other)
        elif what in _OPENINGS:
            opening = "  " + _sentence(_OPENINGS[what], packed, who, subject, number, other)
        elif what != Happening.RIDER or subject not in packed.hit_saves:
            line += " " + _sentence(_SEQUELS[what], packed, who, subject, number, other)
        if opening:
            yield from filter(None, [line])
            line = opening
    yield line


def _sentence(template: str, packed: Packed, who: int, subject: int, number: int, other: int) -> str:
    """What `subject` is depends on the event, so it is looked up only in the way that the template asks."""
    words: dict[str, Any] = {
        "move": lambda: packed.move_names[subject],
        "pool": lambda: packed.resources[subject].name,
        "ability": lambda: ABILITIES[subject].capitalize(),
        "types": lambda: _named(subject, TYPES) or "damage",
        "conditions": lambda: _named(number, CONDITIONS),
        "edge": lambda: _EDGES[other],
        "slot": lambda: f" (level {number} slot)" if number else "",
    }
    asked = {key: word() for key, word in words.items() if f"{{{key}}}" in template}
    return template.format(who=packed.names[who], number=number, other=other, **asked)


def _named(mask: int, names: tuple[str, ...]) -> str:
    return " and ".join(name for place, name in enumerate(names) if mask >> place & 1)
