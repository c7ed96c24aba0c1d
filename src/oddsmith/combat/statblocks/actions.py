"""Reads an entry that holds an attack roll or a saving throw."""

import re
from dataclasses import replace
from typing import NamedTuple

from oddsmith.combat.creatures.model import Action
from oddsmith.combat.statblocks.block import Entry
from oddsmith.combat.statblocks.effects import Effects
from oddsmith.combat.statblocks.leftovers import Leftover, leftover, topic_of, whole
from oddsmith.combat.statblocks.phrases import ATTACK, FEET, NUMBER, SAVE, SIZE, number, sentences
from oddsmith.combat.statblocks.saves import read_save
from oddsmith.combat.statblocks.usage import usage_of

_HIT = re.compile(r"\bhit ?: ?|(?<=[.,] )hit\.? (?=[\d(])")
_MISS = re.compile(r"\b(?:hit or )?miss: ?")
_SUBJECTED = re.compile(
    r"(?:,? and )?(?:(?:the target|the creature|it) )?(?:is subjected to the following effect\. ?"
    r"|(?:must|has to) (?:also |then )?(?:succeed|make)(?: on)? an? )$"
)
_STATE = r"(?:grappled|charmed|prone|frightened|restrained|incapacitated|unconscious|paralyzed|swallowed|engulfed)"
_NEEDS = re.compile(
    rf"\b(?:one|each|a) (?:\w{{1,10}} ){{0,3}}{_STATE} (?:creature|target|humanoid)|{_STATE} by\b|\bis grappling"
    rf"|\b(?:that|who) (?:is|has the) {_STATE}|\bwilling creature|has 0 hit points"
    r"|ends its turn|\bwhile (?:it is )?underwater|\bthrown\b|^if (?!the target can (?:see|hear))"
)
_AREAS = {
    "cone": re.compile(rf"\b(\d{{1,3}}){FEET}[- ]?cone"),
    "line": re.compile(
        rf"\b(\d{{1,3}}){FEET}[- ]?(?:long,? (?:and )?\d{{1,2}}{FEET}[- ]?wide )?line"
        rf"|\bline (?:of \w{{1,12}} )?(?:that is )?(\d{{1,3}}){FEET} long"
    ),
    "cube": re.compile(rf"\b(\d{{1,3}}){FEET}[- ]?(?:cube|square)"),
    "sphere": re.compile(
        rf"\b(\d{{1,3}}){FEET}[- ]?(?:radius(?!.{{0,60}}(?:from|around|centered on) (?:it|the (?!point)))|sphere)"
        rf"|\b(?:each|every|all) [^.]{{0,60}}within (\d{{1,3}}){FEET} of (?:that|the) (?:point|flash|impact|target)"
    ),
    "around": re.compile(
        rf"\b(\d{{1,3}}){FEET}[- ]?(?:emanation|radius)|\b(?:each|every|all|any) [^.]{{0,80}}?within (\d{{1,3}}){FEET}"
    ),
}
_SEVERAL = re.compile(rf"\b({NUMBER}) (?:[\w-]{{1,12}} )?(?:creatures|targets|bolts)\b")
_EACH = re.compile(r"\b(?:each|every|any) (?:[\w-]{1,12} ){0,3}creatures?\b|\bwhenever\b")
_LIMITS = {
    "size limit": re.compile(rf"{SIZE} or smaller"),
    "exempt creatures": re.compile(r"isn't an? |non-?undead|\bliving\b|\bhumanoid\b"),
    "lingering area": re.compile(r"starts its turn|\benters the\b|\blasts\b"),
}
_MAGICAL = re.compile(r"\bmagical(?:ly)?\b|against this magic")
_MENU = re.compile(r"at random|one of the following|as detailed below")


class Reading(NamedTuple):
    action: Action | None
    leftovers: list[Leftover]
    has_precondition: bool = False  # Such as a grappled target. It is read, but never used.


def read_action(entry: Entry) -> Reading:
    text = entry.text.lower().replace("paralysed", "paralyzed")
    usage = usage_of(entry)
    blank = Action(entry.name, recharge=usage.recharge, uses=usage.uses, per=usage.per)
    attack, save = ATTACK.search(text), SAVE.search(text)
    reading = Reading(None, [])
    if attack and not (save and save.start() < attack.start()):
        reading = _attack(blank, attack) if attack["bonus"] else Reading(None, [Leftover("", decisive=True)])
    elif save and not _MENU.search(text, 0, save.start()):
        reading = _saving_throw(blank, save)
    if reading.action is None:
        return Reading(None, [whole(f"{entry.title.lower()}. {text}"), *(r for r in reading.leftovers if not r.topic)])
    if reading.has_precondition or usage.is_unclear:
        unused = whole(f"{entry.title.lower()}. {text}")
        decisive = unused.decisive or bool(
            reading.action.save and {"paralyzed", "stunned"} & {*reading.action.save.conditions}
        )
        note = Leftover("its precondition (so it is never used)", decisive, unused.damage)
        return Reading(reading.action, [note, *usage.leftovers, *reading.leftovers], has_precondition=True)
    return reading._replace(leftovers=[*usage.leftovers, *reading.leftovers])


def _attack(blank: Action, attack: re.Match[str]) -> Reading:
    text = attack.string
    hit = _HIT.search(text, attack.end())
    if hit is None:
        return Reading(None, [Leftover("", decisive=True)])
    aim = text[attack.end() : hit.start()]
    on_hit, *on_miss = _MISS.split(text[hit.end() :])
    effects = Effects()
    effects.leftovers += [leftover(remark, "other bonus") for remark in re.findall(r"\(([^()]{1,100})\)", aim)]
    effects.leftovers += [leftover(sentence) for sentence in sentences(text[: attack.start()])]
    action = _with_effects(blank, on_hit, effects)
    several = _SEVERAL.search(aim)
    action = replace(
        action,
        bonus=int(attack["bonus"].replace(" ", "")),
        ranged=attack["reach"] == "ranged",
        magical="spell" in attack[0],
        targets=number(several[1]) if several else 1,
    )
    leftovers = effects.leftovers + [leftover(piece, "effect on a miss") for piece in on_miss]
    needs = _NEEDS.search(re.sub(r"\([^()]{1,100}\)", "", aim)) or text.startswith(("if ", "while "))
    return Reading(action, leftovers, bool(needs))


def _with_effects(blank: Action, on_hit: str, effects: Effects) -> Action:
    save = SAVE.search(on_hit)
    before = on_hit[: save.start()] if save else on_hit
    subjected = _SUBJECTED.search(before[-100:])
    if subjected:
        before = before.removesuffix(subjected[0])
    certain = sentences(before)
    # The save's own sentence may open with a proviso, and then the save hangs on it.
    opening = certain.pop() if save and certain and not before.endswith(". ") else ""
    always, proviso = _split_at_proviso(opening)
    for sentence in [*certain, always]:
        effects.read(sentence)
    reading = None
    if save and (subjected or save["new"]) and (effects.admits(proviso) or "already" in proviso):
        reading = read_save(save)
    elif save:
        effects.leftovers.append(leftover(f"{proviso} {on_hit[save.start() :]}"))
    effects.finish()
    effects.leftovers += reading.leftovers if reading else []
    return replace(
        blank,
        damage=tuple(effects.damage),
        conditions=effects.conditions,
        rounds=effects.rounds,
        escape_dc=effects.escape_dc or (reading.escape_dc if reading else None),
        save=reading.save if reading else None,
    )


def _split_at_proviso(opening: str) -> tuple[str, str]:
    found = re.search(r"(?:^|,? and )(?=if |when |while |until )", opening)
    return (opening[: found.start()], opening[found.end() :]) if found else (opening, "")


def _saving_throw(blank: Action, found: re.Match[str]) -> Reading:
    reading = read_save(found)
    if reading.save is None:
        return Reading(None, [])
    lead = sentences(found.string[: found.start()] + reading.targets.lstrip(", "))
    aim = ". ".join(lead)
    is_magical = bool(_MAGICAL.search(found.string))
    action = replace(blank, save=reading.save, escape_dc=reading.escape_dc, magical=is_magical)
    leftovers = [Leftover(topic) for topic, pattern in _LIMITS.items() if pattern.search(aim)]
    # The rest of what comes before a save is colour, unless it speaks of some rule.
    leftovers += [leftover(sentence) for sentence in lead if topic_of(sentence) and not _NEEDS.search(sentence)]
    if area := _area(aim):
        action = replace(action, area=area[0], feet=area[1])
    elif several := _SEVERAL.search(aim):
        action = replace(action, targets=number(several[1]))
    elif _EACH.search(aim):
        leftovers.append(Leftover("area (one target is assumed)"))
    return Reading(action, leftovers + reading.leftovers, any(map(_NEEDS.search, lead)))


def _area(aim: str) -> tuple[str, int] | None:
    for shape, pattern in _AREAS.items():
        if found := pattern.search(aim):
            return shape, int(found[found.lastindex or 1])
    return None
