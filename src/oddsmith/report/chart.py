"""Distributions as a Vega-Lite chart."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from oddsmith import figures
from oddsmith.core.bins import Row, rows_of, usual_range
from oddsmith.errors import excerpt, printable
from oddsmith.report.result import Result

_SCHEMA = "https://vega.github.io/schema/vega-lite/v6.json"
_MOST_POINTS = 600
_MOST_POINTS_IN_ALL = 6000
_MOST_BARS = 60
_CAPTION_WIDTH = 115
_CAPTION_LINES = 4

# Okabe and Ito's colours, which the colour-blind can tell apart, with grey for black so that it shows on dark too.
_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#888888"]
_DASHES = [[1, 0], [6, 3], [2, 2], [8, 3, 2, 3]]


def view_spec(results: Sequence[Result], view: str) -> dict[str, Any]:
    """The chart for any of AnyDice's views."""
    if view == "summary":
        return _summary_spec(results)
    return _transposed_spec(results) if view == "transposed" else chart_spec(results, view)


def chart_spec(results: Sequence[Result], view: str = "normal") -> dict[str, Any]:
    """Bars for one result, and lines for several."""
    names = distinct_names([result.label for result in results])
    points, remarks = _points(results, names, view)
    totals = sorted({point["total"] for point in points})
    whole = all(float(total).is_integer() for total in totals)
    encoding: dict[str, Any] = {"x": x_axis("total", results[0].title, whole), **_chance_channels(view)}
    marks: dict[str, Any]
    if len(results) == 1:
        gaps = [later - earlier for earlier, later in pairwise(totals)]
        slots = (totals[-1] - totals[0]) / min(gaps) + 1 if gaps else 1
        marks = {
            "mark": {"type": "bar", "color": _COLOURS[0], "size": {"expr": f"clamp(0.8 * width / {slots}, 1, 40)"}}
        }
    else:
        marks = {"layer": line_layers(len(totals) <= _MOST_BARS)}
        encoding |= told_apart("roll", names)
    chart = {"data": {"values": points}, "encoding": encoding, **marks}
    return framed(names, _captions(results, names) + remarks, chart)


def _transposed_spec(results: Sequence[Result]) -> dict[str, Any]:
    """A line for each outcome, across the results."""
    names = distinct_names([result.label for result in results])
    rows = rows_of([result.dist for result in results], 2 * len(_COLOURS))
    points = [
        _point(name, row, weight, result)
        for row in rows
        for name, result, weight in zip(names, results, row.weights, strict=True)
    ]
    encoding = {
        "x": {"field": "roll", "type": "ordinal", "sort": names, "title": None, "axis": {"labelAngle": -30}},
        **_chance_channels("normal"),
        **told_apart("outcome", [row.name for row in rows]),
    }
    chart = {"data": {"values": points}, "layer": line_layers(), "encoding": encoding}
    return framed(names, _captions(results, names), chart)


def _summary_spec(results: Sequence[Result]) -> dict[str, Any]:
    names = distinct_names([result.label for result in results])
    points = []
    for name, result in zip(names, results, strict=True):
        mean, deviation = float(result.dist.mean()), result.dist.stddev()
        ends = {"least": float(min(result.dist)), "most": float(max(result.dist))}
        points.append({"roll": name, "mean": mean, "low": mean - deviation, "high": mean + deviation, **ends})

    def span(start: str, end: str, width: int) -> dict[str, Any]:
        mark = {"type": "rule", "color": _COLOURS[0], "strokeWidth": width}
        return {"mark": mark, "encoding": {"x": x_axis(start, results[0].title, False), "x2": {"field": end}}}

    dot = {"type": "circle", "size": 120, "opacity": 1, "color": _COLOURS[1]}
    tooltip = [{"field": "roll"}, {"field": "mean", "type": "quantitative", "format": ".2f"}]
    means = {"mark": dot, "encoding": {"x": x_axis("mean", results[0].title, False), "tooltip": tooltip}}
    chart = {
        "data": {"values": points},
        "encoding": {"y": {"field": "roll", "type": "ordinal", "sort": names, "title": None}},
        "layer": [span("least", "most", 1), span("low", "high", 6), means],
        "height": {"step": 26},
    }
    return framed(names, ["The mean, one deviation each way, and the range.", *_captions(results, names)], chart)


def _captions(results: Sequence[Result], names: list[str]) -> list[str]:
    captions = [f"{name} ({result.status}): {result.reading}" for name, result in zip(names, results, strict=True)]
    if rest := results[len(_COLOURS) :]:
        inexact = sum(not result.exact for result in rest)
        captions[len(_COLOURS) :] = [f"And {len(rest):,} more; {f'{inexact:,} not' if inexact else 'all'} exact."]
    return captions + list(dict.fromkeys(note for result in results for note in result.notes))


def _chance_channels(view: str) -> dict[str, Any]:
    kind = "exactly" if view == "normal" else view.replace("-", " ")
    title = "Chance" if view == "normal" else f"Chance of {kind} this"
    return {
        "y": {"field": "chance", "type": "quantitative", "title": title, "axis": {"format": "~%"}},
        "tooltip": [{"field": "roll"}, {"field": "outcome"}, {"field": "percent", "title": kind}],
    }


def _points(results: Sequence[Result], names: list[str], view: str) -> tuple[list[dict[str, Any]], list[str]]:
    dists = [result.dist for result in results]
    rows = rows_of(dists, max(_MOST_BARS, min(_MOST_POINTS, _MOST_POINTS_IN_ALL // len(results))))
    has_tails = len(rows) > _MOST_BARS or any(dist.cut for dist in dists)
    low, high = usual_range(dists) if has_tails else (rows[0].first, rows[-1].last)
    shown = [row for row in rows if low <= row.first <= high] or rows
    remarks = ["Tails of less than 0.005% are left out."] * (len(shown) < len(rows))
    remarks += ["Each point sums a range of totals."] * any(row.first != row.last for row in shown)
    points = []
    for index, (name, result) in enumerate(zip(names, results, strict=True)):
        own = _with_gaps([row._replace(weights=(row.weights[index],)) for row in rows])
        weights = result.in_view([row.weights[0] for row in own], view)
        points += [
            _point(name, row, weight, result, view)
            for row, weight in zip(own, weights, strict=True)
            if shown[0].first <= row.first <= shown[-1].first and (row.weights[0] or len(results) > 1)
        ]
    return points, remarks


def _with_gaps(rows: list[Row]) -> list[Row]:
    """One result's rows, with an empty one at each end of a gap, so that no line runs over totals that cannot occur."""
    filled = [row for row in rows if row.weights[0]]
    if any(row.first != row.last for row in rows):
        return [row for row in rows if filled[0].first <= row.first <= filled[-1].first]
    step = min((later.first - earlier.first for earlier, later in pairwise(filled)), default=0)
    spaced = filled[:1]
    for earlier, later in pairwise(filled):
        ends = sorted({earlier.first + step, later.first - step}) if later.first - earlier.first >= 2 * step else []
        spaced += [*(Row(end, end, (0,)) for end in ends), later]
    return spaced


def _point(name: str, row: Row, weight: int, result: Result, view: str = "normal") -> dict[str, Any]:
    # A cumulative chance is that of the end of its range where the sum stops.
    end = {"at-least": row.first, "at-most": row.last}.get(view)
    return {
        "roll": name,
        "total": float(row.first + row.last) / 2 if end is None else float(end),
        "outcome": row.name if end is None else figures.outcome(end),
        "chance": weight / result.dist.denominator,
        "percent": figures.percent(weight, result.dist.denominator),
    }


def framed(names: list[str], captions: list[str], chart: dict[str, Any]) -> dict[str, Any]:
    """The chart, under a title and the captions that say what it shows."""
    subtitle = [
        line
        for caption in captions
        for line in textwrap.wrap(printable(caption), _CAPTION_WIDTH, max_lines=_CAPTION_LINES, placeholder=" ...")
    ]
    title = {"text": excerpt(" against ".join(names), 80), "subtitle": subtitle, "anchor": "start"}
    config = {"legend": {"labelLimit": 400, "columns": 3}}
    return {"$schema": _SCHEMA, "title": title, "width": 640, "height": 320, "config": config, **chart}


def x_axis(field: str, title: str, whole: bool) -> dict[str, Any]:
    return {
        "field": field,
        "type": "quantitative",
        "title": title,
        "scale": {"zero": False, "nice": False, "padding": 24},
        "axis": {"grid": False, "labelSeparation": 8, **({"tickMinStep": 1, "format": "d"} if whole else {})},
    }


def coloured_by(field: str, names: list[str]) -> dict[str, Any]:
    legend = {"title": None, "orient": "bottom"}
    return {"field": field, "sort": names, "scale": {"range": _COLOURS}, "legend": legend}


def line_layers(with_points: bool = True) -> list[dict[str, Any]]:
    """Layers for a line chart. Its points are too small to point at, so each has a larger, unseen target."""
    mute = {"tooltip": {"value": None}}  # A line would show its first point's values all along it.
    return [
        {"mark": "line", "encoding": mute},
        {"mark": {"type": "circle", "opacity": 1, "size": 30 if with_points else 6}, "encoding": mute},
        {"mark": {"type": "circle", "opacity": 0, "size": 700 if with_points else 200, "aria": False}},
    ]


def told_apart(field: str, names: list[str]) -> dict[str, Any]:
    """Colours, and dashes too once the colours repeat."""
    channels = {"color": coloured_by(field, names)}
    if len(names) > len(_COLOURS):
        dashes = [_DASHES[index // len(_COLOURS) % len(_DASHES)] for index in range(len(names))]
        channels["strokeDash"] = channels["color"] | {"scale": {"range": dashes}, "legend": None}
        as_drawn = {"symbolDash": {"expr": "scale('strokeDash', datum.value)"}, "symbolSize": 500}
        channels["color"]["legend"] |= {"symbolType": "stroke", "symbolStrokeWidth": 3, **as_drawn}
    return channels


def distinct_names(labels: list[str]) -> list[str]:
    names = list(map(excerpt, labels))
    times = Counter(names)
    return [name if times[name] == 1 else f"{name} ({place})" for place, name in enumerate(names, 1)]
