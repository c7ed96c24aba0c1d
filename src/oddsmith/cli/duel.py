"""Who wins a fight to the finish, and which number makes it fair. More than two fighters gives every match-up."""

import argparse
import sys
from collections.abc import Callable
from fractions import Fraction

from oddsmith.cli.options import add_limit_option, flag_type, limits_from
from oddsmith.cli.output import (
    add_format_options,
    check_output_options,
    print_json,
    print_lines,
    print_notes,
    save_plot,
)
from oddsmith.cli.progress import progress_shown
from oddsmith.combat.duel import balance, matchups, read_duel, replay, sensitivity, solve, sweep, wording
from oddsmith.combat.duel.model import Duel
from oddsmith.errors import OddsmithError, printable
from oddsmith.numeric import parse_range, parse_rate, parse_whole
from oddsmith.report import duel_tables, duels
from oddsmith.report.chart import chart_spec
from oddsmith.report.data import write_csv
from oddsmith.report.screen import Screen

EXAMPLES = """examples:
  oddsmith duel examples/duels/exchange.toml
  oddsmith duel examples/duels/exchange.toml --balance Bram.hp
  oddsmith duel examples/duels/exchange.toml --sweep Ayla.hp=5..20 --sweep Bram.crit=0..50:10 --plot heat.png
  oddsmith duel examples/duels/d20.toml --replay 7"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a duel file, or - for standard input")
    asks = parser.add_mutually_exclusive_group()
    asks.add_argument("--balance", metavar="NAME.STAT", help="the value of a stat that makes the fight even")
    asks.add_argument("--sensitivity", action="store_true", help="rank what one more point of each stat is worth")
    asks.add_argument(
        "--sweep", type=flag_type(_parse_sweep), action="append", metavar="NAME.STAT=A..B[:STEP]", help="once or twice"
    )
    asks.add_argument("--replay", type=flag_type(parse_whole), metavar="SEED", help="narrate one fight")
    parser.add_argument(
        "--target",
        type=flag_type(parse_rate),
        metavar="PERCENT",
        help="for --balance: its owner's chance (default: 50)",
    )
    add_format_options(parser)
    add_limit_option(parser)


def run(options: argparse.Namespace) -> None:
    check_output_options(options)
    if options.target is not None and options.balance is None:
        raise OddsmithError("--target goes with --balance.")
    duel = read_duel(options.file, limits=limits_from(options))
    text = duels.DuelText(Screen.of(sys.stdout), options.fractions)
    if options.replay is not None:
        _replay(duel, options, text)
    elif options.balance is not None or options.sensitivity or options.sweep or len(duel.fighters) > 2:
        _tabulate(duel, options, text)
    else:
        _solve(duel, options, text)


def _parse_sweep(text: str) -> tuple[str, range]:
    stat, _, values = text.rpartition("=")
    if not stat:
        raise OddsmithError("Write it as Bram.hp=5..20.")
    return stat, parse_range(values)


def _solve(duel: Duel, options: argparse.Namespace, text: duels.DuelText) -> None:
    with progress_shown() as progress:
        odds = solve(duel, fractions=options.fractions, progress=progress)
        length = duels.length_result(odds)
        lines = [] if options.json or options.csv else list(text.odds(odds, options.all_rows))
        document = duels.duel_as_json(odds, options.fractions) if options.json else {}
    if options.plot is not None:
        if length is None:
            raise OddsmithError("No fight ends in reach, so there is no length to plot.")
        save_plot(chart_spec([length]), options.plot)
    if options.json:
        print_json(document)
    elif options.csv:
        write_csv(duels.all_results(odds), sys.stdout, options.fractions)
        print_notes([f"Read as: {odds.reading}.", *odds.rulings])
    else:
        print_lines(lines)
    if options.fractions and not odds.exact:
        print_notes(["There are no fractions: the fight is too large for them, or has regeneration or exploding dice."])


def _tabulate(duel: Duel, options: argparse.Namespace, text: duels.DuelText) -> None:
    if options.fractions:
        raise OddsmithError("--fractions is for one duel; tables of many are solved in floating point.")
    with progress_shown() as progress:
        answer = _answer(duel, options, progress)
    if options.plot is not None:
        save_plot(answer.chart(), options.plot)
    if options.json:
        print_json({answer.name: answer.data, **duels.about(duel)})
    elif options.csv:
        answer.write_csv(sys.stdout)
        print_notes([f"Read as: {wording.describe(duel)}.", f"Answer: {duels.IN_FLOATS}."])
    else:
        print_lines([*text.heading(duel), *map(printable, answer.lines), *text.rulings(duel)])


def _answer(duel: Duel, options: argparse.Namespace, progress: Callable[[float], None]) -> duel_tables.Answer:
    if options.balance is not None:
        target = Fraction(50 if options.target is None else options.target, 100)
        return duel_tables.balance_answer(duel, balance(duel, options.balance, target, progress=progress), target)
    if options.sensitivity:
        return duel_tables.sensitivity_answer(duel, sensitivity(duel, progress=progress))
    if not options.sweep:
        return duel_tables.roster_answer(duel, matchups(duel, progress=progress))
    ranges = {duel.name_of(duel.stat(stat)): values for stat, values in options.sweep}
    if len(ranges) < len(options.sweep):
        raise OddsmithError("The same stat is swept twice.")
    return duel_tables.sweep_answer(duel, list(ranges), sweep(duel, ranges, progress=progress))


def _replay(duel: Duel, options: argparse.Namespace, text: duels.DuelText) -> None:
    if options.csv or options.plot or options.fractions or options.all_rows:
        raise OddsmithError("--replay gives a story, as text or with --json.")
    fight = replay(duel, options.replay)
    if options.json:
        print_json(duels.replay_as_json(duel, fight, options.replay))
    else:
        story = [row for line in fight.lines for row in text.screen.wrap(line, " " * 6)]
        print_lines([*text.heading(duel, f"one fight, from seed {options.replay}"), *story, *text.rulings(duel)])
