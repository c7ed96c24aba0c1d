"""A bot calls the library from several threads, for months."""

import gc
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import oddsmith
from oddsmith import anydice
from oddsmith.combat import attack, duel, encounter

FIGHTER = {"strength": 6, "accuracy": 80, "crit": 20, "dodge": 30}


def one_of_each(n):
    turn = attack.make_turn({"attack": {"bonus": n, "damage": f"2d6+{n}", "mastery": "vex"}}, ac=n + 10)
    fight = encounter.make_encounter(
        {"party": "rogue:3", "creature": {"name": f"x{n}", "preset": "orc", "ac": n % 20}, "monsters": f"x{n}"}
    )
    return (
        oddsmith.odds(f"30d6kh20 + {n}").mean(),
        str(oddsmith.roll(f"4d6! + {n} [label {n}]", seed=n)),
        dict(anydice.run(f"X: {n} function: f R:s {{ result: X + 1@R }} output [f 4d6]")[0].dist),
        attack.solve(turn).mean,
        duel.solve(duel.make_duel({"fighter": [FIGHTER | {"hp": 5 + n % 7}, FIGHTER | {"hp": 8}]})).win,
        encounter.simulate(fight, trials=50, seed=n, jobs=1).win,
    )


def test_threads_get_what_each_would_alone():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as pool:
            together = list(pool.map(one_of_each, [n // 2 for n in range(24)]))
    finally:
        sys.setswitchinterval(before)
    assert together == [one_of_each(n // 2) for n in range(24)]


def test_each_cache_that_takes_users_input_is_bounded():
    one_of_each(1)
    caches = {
        f"{value.__module__}.{value.__name__}": value
        for name, module in list(sys.modules.items())
        if name.startswith("oddsmith")
        for value in vars(module).values()
        if hasattr(value, "cache_info")
    }
    sizes = {name: cache.cache_info().currsize for name, cache in caches.items() if cache.cache_info().maxsize is None}
    assert sizes
    for n in range(2, 12):
        one_of_each(n)
    assert {name: caches[name].cache_info().currsize for name in sizes} == sizes


def test_memory_stops_growing_once_the_caches_are_full():
    def roll_many(start):
        for n in range(start, start + 1500):
            oddsmith.roll(f"1d6 + {n}", seed=1)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        full, later = roll_many(300), roll_many(1800)
    finally:
        tracemalloc.stop()
    assert later < 1.2 * full
