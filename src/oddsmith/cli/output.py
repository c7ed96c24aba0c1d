"""The flags that choose how distributions are shown, and the showing."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from oddsmith.cli.options import flag_type
from oddsmith.errors import OddsmithError, excerpt, printable
from oddsmith.numeric import parse_number
from oddsmith.report import text
from oddsmith.report.result import Question, Result
from oddsmith.report.screen import Screen


def add_output_options(parser: argparse.ArgumentParser) -> None:
    for kind in ("at_least", "at_most", "exactly"):
        parser.add_argument(
            f"--{kind.replace('_', '-')}",
            dest="questions",
            type=flag_type(partial(_question, kind)),
            action="append",
            default=[],
            metavar="N",
            help=f"answer in one line: the chance of {kind.replace('_', ' ')} N",
        )
    add_format_options(parser)


def add_format_options(parser: argparse.ArgumentParser) -> None:
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print JSON")
    formats.add_argument("--csv", action="store_true", help="print CSV")
    parser.add_argument("--fractions", action="store_true", help="add exact fractions")
    parser.add_argument("--all-rows", action="store_true", help="list every total, however many there are")
    parser.add_argument("--plot", metavar="FILE", help="also draw a chart, to a .png, .svg or .html file")


def check_output_options(options: argparse.Namespace) -> None:
    """Fail now, and not after the work."""
    if options.csv and getattr(options, "questions", None):
        raise OddsmithError("--csv lists every total, so it cannot answer one question.", hint="Use --json for that.")
    if options.plot is not None:
        from oddsmith.report.chart_files import check_can_plot

        check_can_plot(options.plot)


def show(results: Sequence[Result], options: argparse.Namespace) -> None:
    plot(results, options)
    if options.json:
        from oddsmith.report.data import as_json

        print_json(as_json(results, options.questions, options.fractions))
        return
    if options.csv:
        from oddsmith.report.data import write_csv

        write_csv(results, sys.stdout, options.fractions)
    elif options.questions:
        print_lines(text.answer(r, question, options.fractions) for r in results for question in options.questions)
    else:
        print_lines(text.report(results, Screen.of(sys.stdout), options.fractions, options.all_rows))
    for result in results:
        reading = [f"Read as: {result.reading}."] if options.csv else []
        print_notes([*reading, *result.notes], result.label if len(results) > 1 else "")


def plot(results: Sequence[Result], options: argparse.Namespace) -> None:
    if options.plot is not None:
        from oddsmith.report.chart import chart_spec

        save_plot(chart_spec(results), options.plot)


def save_plot(spec: dict[str, Any], file: str) -> None:
    from oddsmith.report.chart_files import save_chart

    save_chart(spec, file)
    print(f"Wrote {printable(file)}", file=sys.stderr)


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(line)


def print_json(document: dict[str, Any]) -> None:
    import json

    print(json.dumps(document))  # Several times faster than `dump`, which writes piece by piece.


def print_notes(notes: Iterable[str], about: str = "") -> None:
    """On standard error, and after the result, where a long chart cannot push them out of sight."""
    sys.stdout.flush()
    for note in notes:
        print(printable(f"Note on {excerpt(about)}: {note}" if about else f"Note: {note}"), file=sys.stderr)


def _question(kind: Any, target: str) -> Question:
    return Question(kind, parse_number(target))
