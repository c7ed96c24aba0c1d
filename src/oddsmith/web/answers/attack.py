"""Turns, against one armor class or across a range of them."""

from collections.abc import Iterator
from itertools import groupby

from oddsmith import figures
from oddsmith.combat.attack import make_turn, solve, sweep
from oddsmith.combat.attack.answers import TurnOdds
from oddsmith.combat.attack.model import Turn
from oddsmith.combat.attack.questions import Sweep
from oddsmith.combat.attack.turn_file import CHANGES
from oddsmith.errors import OddsmithError
from oddsmith.numeric import parse_range
from oddsmith.report import attack_data
from oddsmith.report.attack_chart import dropping_spec, sweep_spec
from oddsmith.report.attack_text import TurnText, rulings_of
from oddsmith.report.blocks import Block, Chart, Figure, Folded, Headline, Sentences, Table
from oddsmith.report.chart import chart_spec
from oddsmith.report.chart_parts import distinct_names
from oddsmith.report.data import write_csv
from oddsmith.report.screen import Screen
from oddsmith.web.answers import distributions
from oddsmith.web.answers.request import QUESTION_KEYS, Answer, Request
from oddsmith.web.replies import RequestError

KEYS = ("turns", "fractions", *QUESTION_KEYS, *CHANGES)

_MOST_TURNS = 12


def attack(request: Request) -> Answer:
    questions, fractions = request.questions(), request.flag("fractions")
    with request.blaming("ac"):
        acs = parse_range(str(request.data["ac"])) if "ac" in request else None
    turns = _turns(request, acs[0] if acs else None)
    if acs and len(acs) > 1:
        swept = sweep(turns, acs)
        return Answer(
            lambda: attack_data.sweep_as_json(swept, questions, fractions),
            lambda: _sweep_blocks(swept),
            lambda stream: attack_data.write_sweep_csv(swept, stream, fractions),
        )
    all_odds = [solve(turn) for turn in turns]
    return Answer(
        lambda: attack_data.turns_as_json(all_odds, questions, fractions),
        lambda: _blocks(all_odds),
        lambda stream: write_csv(attack_data.all_results(all_odds), stream, fractions),
    )


def _turns(request: Request, ac: int | None) -> list[Turn]:
    request.require("turns")
    described = request.data["turns"] if isinstance(request.data["turns"], list) else [request.data["turns"]]
    if not 0 < len(described) <= _MOST_TURNS:
        raise request.error(f"Give 1 to {_MOST_TURNS} turns.", "turns")
    changes = {key: request.data.get(key) for key in CHANGES} | {"ac": ac}
    turns = []
    for index, description in enumerate(described):
        try:
            turns.append(make_turn(description, limits=request.limits, **changes))
        except OddsmithError as error:
            if error.origin and error.origin.key in request:  # The request's own value, which replaced the turn's.
                raise request.error(error.origin.problem, error.origin.key, error.hint) from None
            raise RequestError(error, field=f"turns.{index}") from None
    return turns


def _blocks(all_odds: list[TurnOdds]) -> Iterator[Block]:
    results = [attack_data.result_of(odds) for odds in all_odds]
    yield Headline(list(map(_figure, all_odds)))
    if droppers := [odds for odds in all_odds if odds.turn.target.hp and not odds.turn.is_area]:
        yield Chart("Chance to drop the target, by round", dropping_spec(droppers))
    yield Chart("Damage in the first round", chart_spec(results))
    yield distributions.readings(results)
    for odds in all_odds:
        yield Folded(f"{odds.turn.name} in detail", list(TurnText(Screen(), False).blocks(odds)))
    yield rulings_of(all_odds)


def _figure(odds: TurnOdds) -> Figure:
    remark = f"{attack_data.mean_title(odds.turn).lower()}; {attack_data.result_of(odds).status}"
    against = f" against AC {odds.turn.target.ac}" * odds.turn.rolls_to_hit
    return Figure(odds.turn.name + against, figures.two_decimals(odds.mean), remark)


def _sweep_blocks(swept: Sweep) -> Iterator[Block]:
    names = distinct_names([row[0].turn.name for row in swept.odds])
    title = f"{attack_data.mean_title(swept.odds[0][0].turn)} ({attack_data.sweep_status(swept)})"
    yield Headline([_standing(swept, index, name) for index, name in enumerate(names)])
    yield Chart("Across armor classes", sweep_spec(swept))
    columns = {name: list(map(figures.two_decimals, means)) for name, means in zip(names, swept.means, strict=True)}
    yield Folded("Every armor class", [Sentences([title]), Table("AC", list(map(str, swept.acs)), columns)])


def _standing(swept: Sweep, index: int, name: str) -> Figure:
    """Where a turn is the best or, if it is alone, what it deals."""
    if len(swept.means) == 1:
        first, last = (figures.two_decimals(swept.means[0][end]) for end in (0, -1))
        return Figure(name, f"{first} to {last}", f"mean damage from AC {swept.acs[0]} to {swept.acs[-1]}")
    places = zip(swept.acs, swept.leaders, strict=True)
    runs = [[ac for ac, _ in run] for leads, run in groupby(places, lambda place: index in place[1]) if leads]
    spans = ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs)
    ties = any(index in leaders and len(leaders) > 1 for leaders in swept.leaders)
    return Figure(name, f"Best at AC {spans}" if runs else "Never best", "by mean damage" + ", ties included" * ties)
