"""Reads a creature's `[[attack]]`, `[[action]]` and `[[rider]]` tables, in the vocabulary of turn files."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from oddsmith.combat.amounts import Amount, parse_amount
from oddsmith.combat.attack import attack_table, rider_table
from oddsmith.combat.attack.features import Feature, add_keys, mastery_of, named_features
from oddsmith.combat.attack.model import Rules
from oddsmith.combat.creatures.dice_text import plain_dice, read_damage
from oddsmith.combat.creatures.model import ABILITIES, AREAS, CONDITIONS, UNTILS, Action, Ignored, Rider, Save
from oddsmith.combat.damage import UNTYPED
from oddsmith.documents import Section, plain_name
from oddsmith.limits import Limits

TAKES = ("action", "bonus action", "nothing")
PERIODS = ("day", "short rest", "fight")
WHENS = ("hit", "crit", "hit with advantage", "hit without disadvantage", "hit with advantage or an ally")
MOST_USES = 1000
LARGEST_BONUS = 1000

_ROLL_KEYS = (
    *("bonus_dice", "advantage", "disadvantage", "best_of", "reroll_d20_up_to", "crit_range", "crit_extra"),
    *("miss_damage", "mastery", "mastery_dc", "modifier", "features"),
)
_SAVE_KEYS = ("dc", "save", "on_save", "repeats", "immune_after")
_EFFECT_KEYS = ("damage", "conditions", "rounds", "until")
_FLAGS = ("ranged", "magical", "concentration", "only_self", "advantage", "disadvantage", "grapple", "only_held")
ACTION_KEYS = (
    *("name", "bonus", *_EFFECT_KEYS, *_SAVE_KEYS, "on_hit", "escape_dc", "targets", "area", "feet", "recharge"),
    *("uses", "per", "takes", "shares", "only", "sustained", "healing", "times", "reroll_up_to", "die_minimum"),
    "holds",
    *dict.fromkeys((*_FLAGS, *_ROLL_KEYS)),
)
RIDER_KEYS = (
    *("name", "when", "on", "damage", "doubles", "effect", "rounds", "until", "dc", "save", "on_save"),
    *("per_turn", "per_fight", "uses", "per", "shares", "spend", "smite"),
)
#: Turn files have these too. They are known here only to be refused by name.
UNMODELLED_ATTACK_KEYS = tuple(key for key in attack_table.ATTACK_KEYS if key not in ACTION_KEYS)
UNMODELLED_RIDER_KEYS = tuple(key for key in rider_table.RIDER_KEYS if key not in RIDER_KEYS)

_NEEDS = {"per": "uses", "rounds": "conditions", "repeats": "conditions", "feet": "area", "only_held": "holds"}
_SPELLINGS = {"paralysed": "paralyzed"}
_ABILITY_NAMES = {name: short for name, short in attack_table.ABILITIES.items() if short in ABILITIES}
#: Where an encounter knows more than a turn does: who stands, and what slots are left.
_FEATURE_RIDERS: dict[str, dict[str, object]] = {
    "sneak attack": {"when": "hit with advantage or an ally", "spend": "first hit"},
    "divine smite": {"smite": True, "spend": "first hit"},
}


def names_among(section: Section, key: str, choices: Collection[str]) -> tuple[str, ...]:
    return tuple(section.among(_SPELLINGS.get(plain_name(typed), typed), key, choices) for typed in section.texts(key))


def refuse_unmodelled(section: Section, keys: Sequence[str]) -> None:
    for key in keys:
        if key in section:
            raise section.error("An encounter cannot model it.", key, "Leave it out, or ask `oddsmith attack`.")


def expand_features(
    section: Section, name: str, shared: Sequence[Feature], rules: Rules, limits: Limits
) -> tuple[list[dict[str, object]], list[Ignored]]:
    """Writes an attack's features into its table. Gives the riders that they bring, and those that are left out."""
    if "bonus" not in section:
        return [], []
    damage = read_damage(section, "damage", UNTYPED, limits)
    values = {
        "modifier": section.whole("modifier", damage[0].flat if damage else 0),
        "dc": section.whole("mastery_dc", 8 + _amount(section, "bonus", limits).flat),
        "attack": name,
        "adds bonus": "",
    }
    riders, ignored = [], []
    for named in {f.name: f for f in (*shared, *named_features(section, rules), *mastery_of(section))}.values():
        feature = named._replace(values={**named.values, **values})
        rider = feature.filled(feature.preset.rider) | _FEATURE_RIDERS.get(feature.name, {})
        rider.pop("dc_adds_bonus", None)
        keys = {*feature.preset.attack, *rider}
        if not keys or keys & {*UNMODELLED_ATTACK_KEYS, *UNMODELLED_RIDER_KEYS}:
            ignored.append(Ignored(feature.name))
            continue
        add_keys(section, feature)
        if rider:
            riders.append({"name": feature.name, **rider})
    return riders, ignored


def read_action(section: Section, name: str, limits: Limits) -> Action:
    refuse_unmodelled(section, UNMODELLED_ATTACK_KEYS)
    _check_action(section)
    is_save = "dc" in section
    damage = () if is_save else read_damage(section, "damage", UNTYPED, limits)
    weapon_type = damage[0].type if damage else UNTYPED
    saves = [section] if is_save else section.sections("on_hit", (*_SAVE_KEYS, *_EFFECT_KEYS))
    if len(saves) > 1:
        raise section.error("A hit can bring only one save.", "on_hit", "Write the others as riders.")
    bonus = _amount(section, "bonus", limits).plus(_amount(section, "bonus_dice", limits))
    action = Action(
        name,
        bonus=bonus.flat if "bonus" in section else None,
        damage=damage,
        conditions=() if is_save else names_among(section, "conditions", CONDITIONS),
        rounds=None if is_save else section.optional_whole("rounds", 1),
        until=UNTILS[0] if is_save else _until(section),
        holds=section.optional_whole("holds", 1, 100),
        escape_dc=section.optional_whole("escape_dc", 0, LARGEST_BONUS),
        save=_read_save(saves[0], limits) if saves else None,
        targets=section.whole("targets", 1, 1, 100),
        area=section.choice("area", AREAS),
        feet=section.whole("feet", 0, 0),
        recharge=section.optional_whole("recharge", 1, 6),
        uses=section.optional_whole("uses", 0, MOST_USES),
        per=section.choice("per", PERIODS, "day"),
        takes=section.choice("takes", TAKES, "action"),
        shares=section.text("shares"),
        only=tuple(map(plain_name, section.texts("only"))),
        sustained=section.choice("sustained", TAKES),
        healing=read_damage(section, "healing", "", limits),
        times=section.whole("times", 1, 1, attack_table.MOST_TIMES),
        best_of=section.whole("best_of", 2, 2, 3),
        bonus_die=_bonus_die(section, bonus),
        reroll_d20_up_to=section.whole("reroll_d20_up_to", 0, 0, 10),
        crit_range=section.whole("crit_range", 20, 2, 20),
        crit_extra=read_damage(section, "crit_extra", weapon_type, limits),
        miss_damage=read_damage(section, "miss_damage", weapon_type, limits),
        reroll_up_to=section.whole("reroll_up_to", 0, 0, 1000),
        die_minimum=section.whole("die_minimum", 0, 0, 1000),
    )
    if not action.conditions and not (action.save and action.save.conditions):
        section.forbid(("escape_dc", "grapple", "holds"), "the action gives no `conditions`")
    if action.area or action.targets > 1:
        section.forbid(["only_held"], "it is for an action with one target")
    return replace(action, **{key: section.flag(key) for key in _FLAGS})  # type: ignore[arg-type]


def _check_action(section: Section) -> None:
    if "bonus" in section and "dc" in section:
        raise section.error("An attack roll has no `dc` of its own.", "dc", "A save after a hit goes under `on_hit`.")
    if "bonus" not in section:
        section.forbid(_ROLL_KEYS, "there is no `bonus`, and so no attack roll")
    if "dc" in section:
        section.forbid(["on_hit"], "an action with a `dc` makes no attack roll")
    else:
        section.forbid(_SAVE_KEYS, "there is no `dc`")
    for key, needs in _NEEDS.items():
        if needs not in section:
            section.forbid([key], f"the action has no `{needs}`")
    if "healing" in section:
        section.forbid(("bonus", "dc", "on_hit", "area", "sustained", "times", *_EFFECT_KEYS), "this action heals")
    else:
        section.forbid(["only_self"], "it is for healing")
    if not any(key in section for key in ("bonus", "dc", "on_hit", "healing", "damage", "conditions")):
        raise section.error("It does nothing.", hint="Give it a `bonus` or a `dc` with `damage`, or `healing`.")


def _amount(section: Section, key: str, limits: Limits) -> Amount:
    if isinstance(section.data.get(key, 0), int | float):
        return Amount((), section.whole(key, 0, -LARGEST_BONUS, LARGEST_BONUS))
    text = section.text(key)
    with section.blaming(key):
        return parse_amount(text, limits)[0]


def _bonus_die(section: Section, bonus: Amount) -> int:
    if abs(bonus.flat) > LARGEST_BONUS:
        raise section.error(f"It must be from {-LARGEST_BONUS:,} to {LARGEST_BONUS:,}.", "bonus")
    if not bonus.dice:
        return 0
    (sign, term), *others = bonus.dice
    count, sides = plain_dice(term) or (0, 0)
    if others or count != 1 or sides >= 20:
        raise section.error("An encounter adds one die at most to an attack roll, smaller than the d20.", "bonus")
    return sides if sign == "+" else -sides


def _until(section: Section) -> str:
    if "rounds" not in section:
        section.forbid(["until"], "there are no `rounds` to count")
    return section.choice("until", UNTILS, UNTILS[0])


def _read_ability(section: Section) -> str:
    section.require("save")
    return _ABILITY_NAMES[section.choice("save", _ABILITY_NAMES)]


def _read_save(section: Section, limits: Limits) -> Save:
    section.require("dc")
    damage = read_damage(section, "damage", UNTYPED, limits)
    return Save(
        section.whole("dc", 0, 0, LARGEST_BONUS),
        _read_ability(section),
        damage,
        section.choice("on_save", ("half", "none"), "half" if damage else "none") == "half",
        names_among(section, "conditions", CONDITIONS),
        section.optional_whole("rounds", 1),
        section.flag("repeats"),
        section.flag("immune_after"),
        _until(section),
    )


def read_rider(section: Section, name: str, attacks: Collection[str], limits: Limits) -> tuple[Rider, list[Ignored]]:
    """The rider, and what of it is played otherwise than it says."""
    refuse_unmodelled(section, UNMODELLED_RIDER_KEYS)
    if "dc" not in section:
        section.forbid(("save", "on_save"), "there is no `dc`")
    if "per_fight" in section:
        section.forbid(("uses", "per"), "`per_fight` is its limit")
    damage = read_damage(section, "damage", "", limits)
    effect = "".join(names_among(section, "effect", (*CONDITIONS, "vex"))) if section.text("effect") else ""
    when = section.choice("when", WHENS, "hit")
    on_save = section.choice("on_save", ("half", "none", "full"), "half" if damage and "dc" in section else "full")
    if not damage and not effect:
        raise section.error("It does nothing.", hint="Give it `damage` or an `effect`.")
    if damage and effect and "dc" in section and "on_save" not in section:
        raise section.error("It is unclear whether the save also lessens the damage.", "dc", "Add `on_save`.")
    if damage and when == "crit" and on_save == "full" and "doubles" not in section:
        raise section.error("It is unclear whether the crit doubles this damage.", "when", "Add `doubles`.")
    spend = section.choice("spend", ("first hit", "crit only", "crit or last", "best"), "first hit")
    is_planned = spend in ("crit or last", "best")
    rider = Rider(
        name,
        when,
        names_among(section, "on", attacks),
        damage,
        section.flag("doubles", on_save == "full"),
        effect,
        section.optional_whole("rounds", 1),
        section.optional_whole("dc", 0, LARGEST_BONUS),
        _read_ability(section) if "dc" in section else "",
        on_save,
        bool(section.whole("per_turn", 0, 1, 1)),
        section.optional_whole("per_fight" if "per_fight" in section else "uses", 0, MOST_USES),
        "fight" if "per_fight" in section else section.choice("per", PERIODS, "day"),
        section.text("shares"),
        "first hit" if is_planned else spend,
        section.flag("smite"),
        _until(section),
    )
    return rider, [Ignored(f'{name}: spend = "{spend}", played as "first hit"')] * is_planned
