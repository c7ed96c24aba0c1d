"""Random numbers by SplitMix64. A trial's stream depends only on the seed and the trial's number."""

import numpy as np

from oddsmith.combat.encounter.kernel.jit import rule
from oddsmith.combat.encounter.kernel.layout import Battle

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIXER, _SECOND_MIXER = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@rule
def _mixed(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_MIXER
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_MIXER
    return bits ^ (bits >> np.uint64(31))


@rule
def start_stream(battle: Battle, trial: int) -> None:
    battle.stream = _mixed(battle.seed + np.uint64(trial) * _STEP)


@rule
def roll(battle: Battle, sides: int) -> int:
    """Scaling 43 random bits leaves a face's chance within 1 part in 8 million of fair, even for a million sides."""
    battle.stream += _STEP
    return (int(np.int64(_mixed(battle.stream) >> np.uint64(21))) * sides >> 43) + 1


@rule
def happens(battle: Battle, percent: int) -> bool:
    return percent >= 100 or (percent > 0 and roll(battle, 100) <= percent)


@rule
def edge_of(advantage: bool, disadvantage: bool) -> int:
    """1 for advantage, -1 for disadvantage, and 0 for neither or both."""
    return int(advantage) - int(disadvantage)


@rule
def d20(battle: Battle, edge: int) -> int:
    first = roll(battle, 20)
    if edge == 0:
        return first
    second = roll(battle, 20)
    return max(first, second) if edge > 0 else min(first, second)
