"""How an encounter was read, which rulings it rests on, and what it leaves out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from oddsmith.combat.creatures.model import Creature, Ignored
from oddsmith.combat.encounter.model import Encounter, Fight, Group
from oddsmith.combat.encounter.repertoire import can_damage, repertoire_of, unbeatable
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
    return ", ".join(creature.name if count == 1 else f"{count} × {creature.name}" for creature, count in groups)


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
    """For the top of an answer: what settles the fight in advance, and what was left out that could decide it."""
    sides = ((encounter.monsters, "deadlier"), (encounter.party, "easier"))
    unmodelled = [
        f"The real fight may be much {leaning}. Not modelled for {creature.name}: {'; '.join(threats)}."
        for groups, leaning in sides
        for creature in dict.fromkeys(group.creature for group in groups)
        if (threats := threats_of(creature))
    ]
    return [*absences(encounter), *_lost_causes(encounter), *unmodelled]


def absences(encounter: Encounter) -> list[str]:
    names = ", ".join(encounter.left_out)
    return [f"Left out, since the party was replaced: {names}. Name them in it to keep them."] * bool(names)


def _lost_causes(encounter: Encounter) -> Iterator[str]:
    for monster in unbeatable(encounter.monsters, by=encounter.party):
        armed = (replace(character, traits=("magic weapons",)) for character, _ in encounter.party)
        needs_magic = any(can_damage(character, monster) for character in armed)
        remedy = " For magic or silvered weapons, give them the trait `magic weapons`." * needs_magic
        yield f"Nobody in the party can damage {monster.name}, so the party cannot win.{remedy}"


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
    if any(action.grapple for creature in creatures for action in creature.actions):
        yield "One in a grapple never tries to escape. It ends if the grappler drops or is incapacitated."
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
