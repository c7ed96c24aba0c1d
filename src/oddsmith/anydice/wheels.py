"""The values that one expanding argument takes in turn, like a wheel of an odometer."""

from collections.abc import Callable, Hashable, Iterator
from itertools import groupby
from typing import Any

from oddsmith.anydice import tree
from oddsmith.anydice.machine import Machine, Shortcut
from oddsmith.anydice.observing import View
from oddsmith.anydice.rolls import count_rolls, sorted_rolls
from oddsmith.anydice.values import Dice, Value
from oddsmith.anydice.weights import die_of
from oddsmith.errors import OddsmithError


class Wheel:
    """The outcomes of a single die, for an `:n` parameter, or the sorted rolls of a pool, for an `:s` one."""

    def __init__(self, parameter: tree.Parameter, pool: Dice, lowest_first: bool):
        self.name = parameter.name
        self.of_rolls = parameter.kind == "s"
        self.rounded = pool.rounded
        self.dice = pool.count
        self.die = die_of(pool)
        self.faces: list[tuple[int, int]] = list(self.die.weights.items())
        if self.dice > 1 and not lowest_first:
            self.faces.reverse()
        self.seen = self.dice
        self.from_end = False

    def size(self) -> int:
        return count_rolls(len(self.faces), self.seen)

    def __iter__(self) -> Iterator[tuple[Value, int]]:
        if not self.of_rolls:
            return iter(self.faces)
        if self.from_end:
            return ((roll[::-1], weight) for roll, weight in sorted_rolls(self.faces[::-1], self.dice, self.seen))
        return sorted_rolls(self.faces, self.dice, self.seen)

    def narrow(self, view: View, evaluate: Callable[[tree.Expression], Any], machine: Machine) -> None:
        """Leaves out the runs that the body cannot tell from others. It rebinds the variables that it looks at."""
        if view.sees_all:
            return
        machine.variables[self.name] = (0,) * self.dice if self.of_rolls else 0
        try:
            if self.of_rolls and not view.sees_every_place and Shortcut.END_PLACES in machine.shortcuts:
                self._keep_to_places(list(map(evaluate, view.positions)))
            can_merge = not view.sees_faces and all(type(evaluate(node)) is int for node in view.must_be_numbers)
            if can_merge and Shortcut.MERGE_FACES in machine.shortcuts:
                self._merge_faces(view, evaluate, machine)
        except OddsmithError:
            pass  # The body may never reach the expression that failed. If it does, it fails there.

    def _keep_to_places(self, positions: list[Any]) -> None:
        listed = (each if isinstance(each, tuple) else (each,) for each in positions)
        places = [place for each in listed for place in each if 0 < place <= self.dice] or [1]
        from_start, from_end = max(places), self.dice + 1 - min(places)
        self.seen, self.from_end = min(from_start, from_end), from_end < from_start

    def _merge_faces(self, view: View, evaluate: Callable[[tree.Expression], Any], machine: Machine) -> None:
        def look(entry: tuple[int, int]) -> Hashable:
            machine.meter.spend(1)
            machine.variables.update(dict.fromkeys(view.face_names, entry[0]))
            if self.of_rolls:
                machine.variables[self.name] = (entry[0],) * self.dice
            return tuple(map(evaluate, view.probes))

        merged: dict[Hashable, tuple[int, int]] = {}
        for place, (looks, alike) in enumerate(groupby(self.faces, look)):
            # Where order shows, only neighbours may merge: a roll must sort the same with either face.
            key = place if view.sees_order else looks
            for face, weight in alike:
                first, so_far = merged.get(key, (face, 0))
                merged[key] = first, so_far + weight
        self.faces = list(merged.values())
