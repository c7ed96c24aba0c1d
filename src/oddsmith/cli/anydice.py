"""Run an AnyDice program, with the answers of anydice.com and without its five-second limit."""

import argparse
import sys
import time

from oddsmith import anydice
from oddsmith.cli.options import add_limit_option, limits_from
from oddsmith.cli.output import (
    add_output_options,
    check_output_options,
    print_json,
    print_lines,
    print_notes,
    save_plot,
)
from oddsmith.cli.progress import status_shown
from oddsmith.documents import read_text
from oddsmith.errors import OddsmithError, printable
from oddsmith.report import programs
from oddsmith.report.chart import view_spec
from oddsmith.report.screen import Screen
from oddsmith.report.views import VIEWS, export_lines, view_lines

EXAMPLES = """examples:
  oddsmith anydice examples/anydice/abilities.txt
  oddsmith anydice examples/anydice/action_roll.txt --view transposed
  oddsmith anydice examples/anydice/abilities.txt --view at-least --plot abilities.png
  echo 'output [highest 3 of 4d6]' | oddsmith anydice - --export"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="an AnyDice program, or - for standard input")
    parser.add_argument("--view", type=str.lower, choices=VIEWS, help="one of the site's views; also for --plot")
    parser.add_argument("--export", action="store_true", help="print the site's export text for the view")
    add_output_options(parser)
    add_limit_option(parser)


def run(options: argparse.Namespace) -> None:
    check_output_options(options)
    _refuse_idle_flags(options)
    limits, started = limits_from(options), time.monotonic()
    source = read_text(options.file, limits)
    with status_shown() as status:
        outputs = anydice.run(
            source, limits=limits, progress=lambda task: status(f"{time.monotonic() - started:.0f} s: computing {task}")
        )
    if options.plot is not None:
        if not (results := programs.results_of(outputs)):
            raise OddsmithError("No output has an outcome, so there is nothing to plot.")
        save_plot(view_spec(results, options.view or "normal"), options.plot)
    if options.json:
        print_json(programs.program_as_json(outputs, options.questions, options.fractions))
    else:
        _print(outputs, options)
    sys.stdout.flush()
    for warning in outputs.warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def _refuse_idle_flags(options: argparse.Namespace) -> None:
    other_form = options.json or options.csv or options.questions
    if options.export and (other_form or options.fractions):
        raise OddsmithError("--export prints the site's text, so it takes no other output flag but --view and --plot.")
    if options.view and other_form and options.plot is None:
        raise OddsmithError(
            "--view does nothing to --json, --csv, --at-least and the like.", hint="Leave one of them out."
        )


def _print(outputs: anydice.Outputs, options: argparse.Namespace) -> None:
    screen = Screen.of(sys.stdout)
    if options.csv:
        programs.write_program_csv(outputs, sys.stdout, options.fractions)
    elif options.questions:
        print_lines(programs.answers(outputs, options.questions, options.fractions))
    elif options.export or options.view:
        tables = [(output.label, programs.result_of(output)) for output in outputs]
        if options.export:
            print_lines(export_lines(tables, options.view or "normal"))
        else:
            print_lines(
                view_lines(tables, options.view, screen, options.fractions and not any(o.rounded for o in outputs))
            )
        print_notes(f"{label}: {result.status}." for label, result in tables if result and not result.exact)
    else:
        print_lines(programs.program_as_text(outputs, screen, options.fractions, options.all_rows))
