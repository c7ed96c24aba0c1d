"""How an encounter was read, which rulings it rests on, and what it leaves out."""

from collections.abc import Iterable, Iterator

from oddsmith.combat.creatures.model import Creature, Ignored
from oddsmith.combat.encounter.model import Encounter, Fight, Group
from oddsmith.combat.encounter.repertoire import repertoire_of
from oddsmith.combat.encounter.tactics import PERCENTAGES, Tactics

_TACTIC_TITLES = {
    "targets": "whom {they} attack",
    "back_line": "how often {they} reach the back line",
    "area_targets": "how many {their} area effects catch",
    "attack_downed": "how often {they} attack the downed",
    "heal": "when {they} heal",
    "resources": "how freely {they} spend what can run out",
}
_SURPRISE = {
    "5e-2024": "The surprised have disadvantage on initiative (5e-2024; in 5e-2014 they lose a turn).",
    "5e-2014": "The surprised lose their first turn, and take no reactions or legendary actions until then (5e-2014).",
}


def describe(encounter: Encounter) -> str:
    return f"{lineup(encounter.party)} against {'; then '.join(map(describe_fight, encounter.fights))}"


def lineup(groups: Iterable[Group]) -> str:
    return ", ".join(creature.name if number == 1 else f"{number} × {creature.name}" for creature, number in groups)


def describe_fight(fight: Fight) -> str:
    surprise = f", with the {fight.surprised} surprised" if fight.surprised else ""
    return lineup(fight.monsters) + surprise + ("" if fight.rest == "none" else f", and a {fight.rest} rest")


def tactic_title(side: str, tactic: str) -> str:
    they = "the characters" if side == "party" else "the monsters"
    return _TACTIC_TITLES[tactic].format(they=they, their=they + "'")


def tactic_value(tactic: str, value: object) -> str:
    return f"{value}%" if tactic in PERCENTAGES else str(value)


def describe_tactics(tactics: Tactics) -> str:
    return ", ".join(f"{tactic}={tactic_value(tactic, value)}" for tactic, value in tactics._asdict().items())


def creatures_in(encounter: Encounter) -> list[Creature]:
    return list(dict.fromkeys(group.creature for group in (*encounter.party, *encounter.monsters)))


def ignored_of(creature: Creature) -> tuple[Ignored, ...]:
    return repertoire_of(creature).ignored


def threats_of(creature: Creature) -> list[str]:
    return [each.name for each in ignored_of(creature) if each.threat]


def warnings(encounter: Encounter) -> list[str]:
    """For the top of an answer: what was left out that could decide the fight."""
    sides = ((encounter.monsters, "deadlier"), (encounter.party, "easier"))
    return [
        f"The real fight may be much {leaning}. Not modelled for {creature.name}: {'; '.join(threats)}."
        for groups, leaning in sides
        for creature in dict.fromkeys(group.creature for group in groups)
        if (threats := threats_of(creature))
    ]


def rulings(encounter: Encounter) -> Iterator[str]:
    creatures = creatures_in(encounter)
    back = [creature.name for creature in creatures if repertoire_of(creature).line == "back"]
    yield (
        "There is no map: nobody moves, flies out of reach, hides or flees, and areas spare allies. "
        + (f"In the back line: {', '.join(back)}." if back else "Everybody is in the front line.")
    )
    yield "A side that is all at 0 HP has lost. A party that loses is killed; one that wins saves its dying."
    if any(creature.regenerates_from_zero for creature in creatures):
        yield "One who regenerates from 0 HP rises only while an ally stands; after the fight it is finished off."
    mundane = [
        creature.name
        for creature, _ in encounter.party
        if "magic weapons" not in creature.traits
        and any(a.bonus is not None and not a.magical for a in creature.actions)
    ]
    if mundane and any("nonmagical" in name for c, _ in encounter.monsters for name in (*c.resistance, *c.immunity)):
        yield f"Without the trait `magic weapons`, which matters here and also stands for silver: {', '.join(mundane)}."
    if any(fight.surprised for fight in encounter.fights):
        yield _SURPRISE[encounter.rules]
    if len(encounter.fights) > 1:
        yield "Between fights conditions end and the downed rise with 1 HP. Only rests heal."
    yield f"A fight that is undecided after {encounter.round_limit:,} rounds is a stalemate."
