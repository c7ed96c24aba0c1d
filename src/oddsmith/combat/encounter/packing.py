"""Lays an encounter out as the kernel's `Battle`, and keeps the names that the kernel has no use for."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from oddsmith.combat.creatures.action_table import PERIODS, TAKES
from oddsmith.combat.creatures.dice_text import TYPES
from oddsmith.combat.creatures.model import CONDITIONS, Action, Creature, Rider, Routine
from oddsmith.combat.creatures.spells import casts_shield
from oddsmith.combat.encounter.kernel import layout as k
from oddsmith.combat.encounter.model import RESTS, SIDES, Encounter, headcount
from oddsmith.combat.encounter.moves import Fields, action_moves, rider_move
from oddsmith.combat.encounter.repertoire import defence_types, repertoire_of
from oddsmith.combat.encounter.tactics import AREA_TARGETS, HEALS, TARGETS, Tactics
from oddsmith.documents import plain_name
from oddsmith.errors import OddsmithError, excerpt

#: A trait is modelled by a field of the same name in `Combatant`.
_TRAIT_FIELDS = (
    *("pack_tactics", "magic_resistance", "undead_fortitude", "evasion"),
    *("uncanny_dodge", "reckless", "mindless_rage"),
)
_PRICE_OF_A_USE, _PRICE_OF_A_SLOT_LEVEL = 0.05, 0.15


class Resource(NamedTuple):
    owner: int
    name: str
    most: int
    tally: int
    recharges: bool


class Packed:
    """`battles` is for the kernel, and holds the one `battle`. The lists are by the kernel's indexes."""

    def __init__(self, encounter: Encounter, tactics: tuple[Tactics, Tactics], seed: int):
        self.battles = np.zeros(1, _battle_dtype())
        self.battle: Any = self.battles[0]
        self.creatures = [g.creature for g in (*encounter.party, *encounter.monsters) for _ in range(g.count)]
        self.names = _distinct_names(self.creatures)
        self.party_size = headcount(encounter.party)
        self.resources: list[Resource] = []
        self.move_names: list[str] = []
        #: The riders that are only the save after an action's hit.
        self.hit_saves: set[int] = set()
        #: The first tally of each character, of each stage, and of each monster's action by both their names.
        self.character_tallies: list[int] = []
        self.stage_tallies: list[int] = []
        self.danger_tallies: dict[tuple[str, str], int] = {}
        self._tally_count = k.ANY_DEATH + 1
        self._plan_count = 0
        self._lasting: list[int] = []

        for index, creature in enumerate(self.creatures):
            self._add_combatant(index, creature)
        self._add_stages(encounter)
        digest = hashlib.sha256(hex(seed).encode()).digest()
        _fill(
            self.battle,
            seed=int.from_bytes(digest[:8]),
            round_limit=encounter.round_limit,
            surprise_skips_turn=encounter.rules == "5e-2014",
            combatant_count=len(self.creatures),
            move_count=len(self.move_names),
            pool_count=len(self.resources),
            stage_count=len(encounter.fights),
            tally_count=self._tally_count,
            lasting_count=len(self._lasting),
            lasting=self._lasting,
            sides=[_side(tactics[k.PARTY]) | {"end": self.party_size}, _side(tactics[k.MONSTERS])],
        )

    def harvest(self) -> list[tuple[int, int]]:
        """Each tally's total and its sum of squares, which then start again from nothing."""
        tallies = self.battle["tallies"][: self._tally_count]
        sums = list(zip(tallies["total"].tolist(), tallies["squares"].tolist(), strict=True))
        tallies["total"] = tallies["squares"] = 0
        return sums

    def _new_tallies(self, count: int) -> int:
        self._tally_count += count
        _check_room(self._tally_count, len(self.battle["tallies"]), "things to count")
        return self._tally_count - count

    def _add_stages(self, encounter: Encounter) -> None:
        first = self.party_size
        for number, fight in enumerate(encounter.fights):
            self.stage_tallies.append(self._new_tallies(2))
            _fill(
                self.battle["stages"][number],
                first=first,
                end=(first := first + headcount(fight.monsters)),
                surprised=SIDES.index(fight.surprised) if fight.surprised else k.NOBODY,
                rest=RESTS.index(fight.rest),
                tally=self.stage_tallies[-1],
            )

    def _add_combatant(self, index: int, creature: Creature) -> None:
        is_in_party = index < self.party_size
        first_pool, first_plan = len(self.resources), self._plan_count
        slots = [
            [
                self._add_pool(index, f"level {level} slots", count, casting.per)
                for level, count in enumerate(casting.slots, 1)
            ]
            for casting in creature.spellcasting
        ]
        self._add_actions(index, creature, slots)
        if is_in_party:
            self.character_tallies.append(self._new_tallies(3))
        _fill(
            self.battle["combatants"][index],
            **_numbers_of(creature),
            index=index,
            side=k.PARTY if is_in_party else k.MONSTERS,
            tally=self.character_tallies[-1] if is_in_party else k.NO_TALLY,
            slot_pools=[*next(filter(None, slots), []), *[k.NO_POOL] * k.SLOT_LEVELS][: k.SLOT_LEVELS],
            rage_pool=self._add_pool(index, "rage", creature.rage, "day"),
            surge_pool=self._add_pool(index, "action surge", creature.action_surge, "short rest"),
            resistance_pool=self._add_pool(index, "legendary resistance", creature.legendary_resistance, "day"),
            hit_dice_pool=self._add_pool(index, "hit dice", sum(d.count for d in creature.hit_dice), "day"),
            first_pool=first_pool,
            end_pool=len(self.resources),
            first_plan=first_plan,
            end_plan=self._plan_count,
        )

    def _add_pool(self, owner: int, name: str, most: int, per: str, recharge: int = 0) -> int:
        return self._new_pool(owner, name, most, per, recharge) if most else k.NO_POOL

    def _new_pool(self, owner: int, name: str, most: int, per: str, recharge: int = 0) -> int:
        number = len(self.resources)
        _check_room(number + 1, k.MOST_MOVES, "things that run out")
        tally = self._new_tallies(1) if owner < self.party_size else k.NO_TALLY
        self.resources.append(Resource(owner, name, most, tally, bool(recharge)))
        _fill(self.battle["pools"][number], most=most, per=PERIODS.index(per), recharge=recharge, tally=tally)
        return number

    def _own_pool(self, owner: int, part: Action | Rider) -> int:
        if isinstance(part, Action) and part.recharge:
            return self._new_pool(owner, part.name, part.uses or 1, "fight", part.recharge)
        return k.NO_POOL if part.uses is None else self._new_pool(owner, part.name, part.uses, part.per)

    def _add_actions(self, owner: int, creature: Creature, slots: list[list[int]]) -> None:
        pools = {action.name: self._own_pool(owner, action) for action in creature.actions}
        has_magic_weapons = "magic weapons" in creature.traits
        riders = [
            (rider, self._add_move(owner, rider.name, rider_move(rider) | {"pool": pool}))
            for rider in creature.riders
            for pool in [pools[rider.shares] if rider.shares else self._own_pool(owner, rider)]
        ]
        moves = {}
        for action in creature.actions:
            is_attack = action.bonus is not None
            moves[action.name] = self._add_action(
                owner,
                action,
                [move for rider, move in riders if is_attack and action.name in (rider.on or [action.name])],
                pool=pools[action.shares or action.name],
                magical=action.magical or (is_attack and has_magic_weapons),
            )
        # Among equals the first is chosen, so a whole routine comes before its parts.
        for takes, routines in ((k.ACTION, creature.multiattacks), (k.LEGENDARY, creature.legendary)):
            for routine in routines:
                self._add_plan(routine, [moves[name] for name in routine.actions], takes)
        for action in creature.actions:
            self._add_plans_for(action, moves[action.name], _PRICE_OF_A_USE * (action.uses is not None))
        for action, source, slot in repertoire_of(creature).spells:
            pool = slots[source][slot - 1] if slot else self._own_pool(owner, action)
            move = self._add_action(owner, action, [], pool=pool, magical=True, spends_slot=slot > 0)
            self.move_names[move] += f" (level {slot} slot)" if slot else ""
            price = _PRICE_OF_A_SLOT_LEVEL * slot + _PRICE_OF_A_USE * (action.uses is not None)
            self._add_plans_for(action, move, price)

    def _add_action(self, owner: int, action: Action, riders: list[int], **fields: Any) -> int:
        own, *saves = action_moves(action)
        works_on = [not action.only or any(t in plain_name(c.type) for t in action.only) for c in self.creatures]
        for save in saves:
            # A magic weapon does not make its poison magical.
            move = self._add_move(owner, action.name, save | {"magical": action.magical, "works_on": works_on})
            self.hit_saves.add(move)
            riders = [move, *riders]
            fields |= {"holder": move} if save.get("holds") else {}
        _check_room(len(riders), k.MOST_RIDERS, f"riders on {excerpt(action.name)}")
        if owner >= self.party_size and not action.healing:
            key = (self.creatures[owner].name, action.name)
            if key not in self.danger_tallies:
                self.danger_tallies[key] = self._new_tallies(2)
            fields["tally"] = self.danger_tallies[key]
        fields |= {"works_on": works_on, "riders": riders, "rider_count": len(riders)}
        is_harmless = not (action.damage or action.miss_damage or action.crit_extra or riders)
        fields["only_hinders"] = is_harmless and action.bonus is not None and bool(action.conditions)
        return self._add_move(owner, action.name, own | fields)

    def _add_move(self, owner: int, name: str, fields: Fields) -> int:
        index = len(self.move_names)
        _check_room(index + 1, k.MOST_MOVES, "actions, with each slot level of a spell as one")
        self.move_names.append(name)
        defaults = {"holder": index, "pool": k.NO_POOL, "tally": k.NO_TALLY, "works_on": [True] * len(self.creatures)}
        _fill(self.battle["moves"][index], **defaults | fields, index=index, owner=owner)
        if fields["until"] in (k.MAKER_ENDS, k.MAKER_STARTS):
            self.battle["combatants"][owner]["keeps_time"] = True
        if fields["conditions"] or fields.get("sustained") or fields.get("immune_after"):
            self._lasting.append(index)
        return index

    def _add_plans_for(self, action: Action, move: int, price: float) -> None:
        alone = Routine(action.name, ())
        if action.takes != "nothing":
            self._add_plan(alone, [move], TAKES.index(action.takes), thrift=1 / (1 + price))
        if action.sustained:
            self._add_plan(alone, [move], TAKES.index(action.sustained), again=True)

    def _add_plan(self, routine: Routine, steps: list[int], takes: int, thrift: float = 1, again: bool = False) -> None:
        _check_room(self._plan_count + 1, k.MOST_MOVES, "actions and routines")
        _fill(
            self.battle["plans"][self._plan_count],
            takes=takes,
            cost=routine.cost if takes == k.LEGENDARY else 1,
            once_a_round=routine.once_a_round,
            different_targets=routine.different_targets,
            again=again,
            thrift=thrift,
            steps=steps,
            step_count=len(steps),
        )
        self._plan_count += 1


@cache
def _battle_dtype() -> np.dtype[Any]:
    return k.dtype_of(k.Battle)


def _fill(record: Any, **fields: Any) -> None:
    """A dict fills a record within the record, and a list fills the start of an array."""
    for name, value in fields.items():
        if isinstance(value, dict):
            _fill(record[name], **value)
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            for place, each in enumerate(value):
                _fill(record[name][place], **each)
        elif isinstance(value, list):
            if value:
                record[name][: len(value)] = value
        else:
            record[name] = value


def _check_room(needed: int, most: int, things: str) -> None:
    if needed > most:
        raise OddsmithError(f"An encounter holds {most:,} {things} at most.", hint="Use fewer creatures.")


def _distinct_names(creatures: Sequence[Creature]) -> list[str]:
    counts, seen, names = Counter(creature.name for creature in creatures), Counter[str](), []
    for creature in creatures:
        seen[creature.name] += 1
        names.append(creature.name if counts[creature.name] == 1 else f"{creature.name} #{seen[creature.name]}")
    return names


def _side(tactics: Tactics) -> Fields:
    shares: Mapping[str | int, int] = dict(zip(AREA_TARGETS, (k.FEW, k.HALF, k.ALL), strict=True))
    return tactics._asdict() | {
        "targets": TARGETS.index(tactics.targets),
        "heal": HEALS.index(tactics.heal),
        "area_targets": shares.get(tactics.area_targets, tactics.area_targets),
    }


def _numbers_of(creature: Creature) -> Fields:
    repertoire = repertoire_of(creature)
    actions = [*creature.actions, *(spell.action for spell in repertoire.spells)]
    at_will = [a for a in creature.actions if not a.shares] + [s.action for s in repertoire.spells if not s.slot]
    harms = [(*a.damage, *(a.save.damage if a.save else ())) for a in at_will if a.uses is None and not a.recharge]
    return {
        **{key: getattr(creature, key) for key in ("initiative", "legendary_actions", "rage_damage")},
        **{key: _defence(getattr(creature, key)) for key in ("resistance", "immunity", "vulnerability")},
        **{field: field.replace("_", " ") in creature.traits for field in _TRAIT_FIELDS},
        "ac": creature.fighting_ac,
        "most_hp": creature.hp,
        "saves": list(creature.saves),
        "back_line": repertoire.line == "back",
        "condition_immunity": k.mask_of(creature.condition_immunity, CONDITIONS),
        "makes_death_saves": creature.level > 0,
        "casts_shield": casts_shield(creature),
        "can_heal": any(action.healing for action in actions),
        "sustains": any(action.sustained == "nothing" for action in actions),
        "regeneration": creature.regeneration,
        "regeneration_stopped_by": k.mask_of(creature.regeneration_stopped_by, TYPES),
        "regenerates_from_zero": creature.regenerates_from_zero,
        "hit_die": sum(dice.sides for dice in creature.hit_dice),
        "hit_die_plus": sum(dice.flat for dice in creature.hit_dice),
        "deals": k.mask_of({part.type for harm in harms for part in harm}, TYPES),
    }


def _defence(names: Sequence[str]) -> list[int]:
    """The types that it covers from what is not magical, and from what is."""
    return [k.mask_of(defence_types(names, magical), TYPES) for magical in (False, True)]
