"""A duel: its odds, the value that balances it, what each stat is worth, or one fight."""

from collections.abc import Iterator
from fractions import Fraction

from oddsmith import figures
from oddsmith.combat.duel import balance, make_duel, matchups, replay, sensitivity, solve, wording
from oddsmith.combat.duel.answers import DuelOdds
from oddsmith.combat.duel.model import Duel
from oddsmith.report import duel_tables, duels
from oddsmith.report.blocks import Block, Chart, Figure, Headline, Listing, Sentences, Story
from oddsmith.report.chart import chart_spec
from oddsmith.report.data import write_csv
from oddsmith.report.screen import Screen
from oddsmith.web.answers.request import Answer, Request, at_fault

KEYS = ("duel", "balance", "target", "sensitivity", "replay", "fractions")


def duel(request: Request) -> Answer:
    request.require("duel")
    asked = [key for key in ("balance", "sensitivity", "replay") if request.data.get(key, False) is not False]
    request.forbid(asked[1:], f"the request also has `{''.join(asked[:1])}`")
    request.forbid(["target"] * ("balance" not in request), "it goes with `balance`")
    with at_fault("duel"):
        pair = make_duel(request.data["duel"], limits=request.limits)
    if "replay" in asked:
        fight = replay(pair, seed := request.seed("replay"))
        story: list[Block] = [Sentences([f"One fight, from seed {seed}:"]), Story(fight.lines)]
        return Answer(lambda: duels.replay_as_json(pair, fight, seed), lambda: story)
    if "balance" in asked:
        target = Fraction(request.rate("target") if "target" in request else 50, 100)
        found = balance(pair, request.text("balance"), target)
        return _tabulated(
            pair, duel_tables.balance_answer(pair, found, target), Sentences(duel_tables.balance_lines(found, target))
        )
    if request.flag("sensitivity") or len(pair.fighters) > 2:
        table = (
            duel_tables.sensitivity_answer(pair, sensitivity(pair))
            if asked
            else duel_tables.roster_answer(pair, matchups(pair))
        )
        return _tabulated(pair, table, Chart("What one more point is worth" if asked else "", table.chart()))
    fractions = request.flag("fractions")
    odds = solve(pair, fractions=fractions)
    return Answer(
        lambda: duels.duel_as_json(odds, fractions),
        lambda: _blocks(odds),
        lambda stream: write_csv(duels.all_results(odds), stream, fractions),
    )


def _tabulated(pair: Duel, table: duel_tables.Answer, block: Block) -> Answer:
    return Answer(lambda: {table.name: table.data, **duels.about(pair)}, lambda: [block], table.write_csv)


def _blocks(odds: DuelOdds) -> Iterator[Block]:
    pair, status = odds.duel, "exact" if odds.exact else duels.IN_FLOATS
    yield Headline(
        [Figure(f"{f.name} wins", figures.percent(win), status) for f, win in zip(pair.fighters, odds.win, strict=True)]
    )
    yield from duels.DuelText(Screen(), False).blocks(odds)
    if length := duels.length_result(odds):
        yield Chart(length.label, chart_spec([length]))
    yield Listing("Read as", [wording.describe_fighter(pair, index) for index in range(len(pair.fighters))])
    yield Listing("Rulings", wording.rulings(pair))
