"""Turns across armor classes, as a Vega-Lite chart with each change of lead marked."""

from collections.abc import Sequence
from typing import Any

from oddsmith import figures
from oddsmith.combat.attack.answers import TurnOdds
from oddsmith.combat.attack.questions import Sweep
from oddsmith.combat.attack.rulings import describe
from oddsmith.report.attack_data import mean_title, result_of, rounds_shown, sweep_status
from oddsmith.report.chart import coloured_by, distinct_names, framed, line_layers, x_axis

_LINE_OF_TEXT = 13


def dropping_spec(all_odds: Sequence[TurnOdds]) -> dict[str, Any]:
    """The chance that each turn has dropped its target, round by round."""
    names, last = distinct_names([odds.turn.name for odds in all_odds]), max(map(rounds_shown, all_odds))
    chances = [
        (name, n, odds.dropped_by(n)) for name, odds in zip(names, all_odds, strict=True) for n in range(1, last + 1)
    ]
    points = [{"turn": name, "round": n, "chance": float(p), "dropped": figures.percent(p)} for name, n, p in chances]
    encoding = {
        "x": x_axis("round", "Round", whole=True),
        "y": {"field": "chance", "type": "quantitative", "title": "Dropped by then", "axis": {"format": "~%"}},
        "color": coloured_by("turn", names),
        "tooltip": [{"field": field} for field in ("turn", "round", "dropped")],
    }
    captions = [
        f"{name} ({result_of(odds).status}): {odds.reading}" for name, odds in zip(names, all_odds, strict=True)
    ]
    return framed(names, captions, {"data": {"values": points}, "layer": line_layers(), "encoding": encoding})


def sweep_spec(sweep: Sweep) -> dict[str, Any]:
    turns = [row[0].turn for row in sweep.odds]
    names = distinct_names([turn.name for turn in turns])
    points = [
        {"turn": name, "AC": ac, "mean": float(mean), "Mean damage": figures.two_decimals(mean)}
        for name, means in zip(names, sweep.means, strict=True)
        for ac, mean in zip(sweep.acs, means, strict=True)
    ]
    means_by_ac = {
        "data": {"values": points},
        "layer": line_layers(),
        "encoding": {
            "y": {"field": "mean", "type": "quantitative", "title": mean_title(turns[0])},
            "color": coloured_by("turn", names),
            "tooltip": [{"field": field} for field in ("turn", "AC", "Mean damage")],
        },
    }
    middle = (sweep.acs[0] + sweep.acs[-1]) / 2
    marks = []
    for order, (ac, _, after) in enumerate(sweep.lead_changes):
        at = {"values": [{"AC": ac, "lead": f"AC {ac}: " + (f"{names[after[0]]} leads" if len(after) == 1 else "tie")}]}
        side = {"align": "right", "dx": -4} if ac > middle else {"align": "left", "dx": 4}
        label = {"type": "text", "y": _LINE_OF_TEXT * (1 + order % 4), **side}
        marks += [
            {"data": at, "mark": {"type": "rule", "strokeDash": [4, 4], "color": "#777"}},
            {"data": at, "mark": label, "encoding": {"text": {"field": "lead"}}},
        ]
    captions = [f"{name}: {describe(turn, with_ac=False)}" for name, turn in zip(names, turns, strict=True)]
    chart = {"encoding": {"x": x_axis("AC", "Armor class", whole=True)}, "layer": [means_by_ac, *marks]}
    return framed(names, [*captions, f"Answer: {sweep_status(sweep)}."], chart)
