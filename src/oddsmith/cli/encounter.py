"""How dangerous a fight is for a party, under kind, typical and ruthless tactics, and what would make it fair."""

import argparse
import io
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from oddsmith.cli.options import add_limit_option, flag_type, limits_from, seed_from
from oddsmith.cli.output import check_output_options, print_json, print_lines, print_notes, save_plot
from oddsmith.cli.progress import progress_shown, waiting_shown
from oddsmith.combat.creatures.creature_file import EDITIONS
from oddsmith.combat.creatures.writing import as_toml
from oddsmith.combat.encounter import assess, balance, read_encounter, replay, sweep, wording
from oddsmith.combat.encounter.answers import DEFAULT_TRIALS, Odds
from oddsmith.combat.encounter.balancing import DEFAULT_TARGETS
from oddsmith.combat.encounter.encounter_file import build_encounter
from oddsmith.combat.encounter.model import SIDES, Encounter
from oddsmith.combat.encounter.running import Progress, check_run, load_kernel
from oddsmith.combat.encounter.sweeping import DEFAULT_COUNTS, DEFAULT_SWEEP_TRIALS, cluster_at
from oddsmith.combat.encounter.tactics import STYLES, Tactics
from oddsmith.errors import OddsmithError, printable
from oddsmith.numeric import parse_range, parse_rate, parse_whole
from oddsmith.report import encounter_data
from oddsmith.report.encounter_chart import encounter_chart
from oddsmith.report.encounter_text import EncounterText, warnings
from oddsmith.report.files import write_whole
from oddsmith.report.screen import Screen

EXAMPLES = """examples:
  oddsmith encounter --party fighter:5,rogue:5,cleric:5,wizard:5 --monsters "1 young green dragon, 4 kobolds"
  oddsmith encounter examples/encounters/dragon.toml --tactics area_targets=3 --plot risks.png
  oddsmith encounter examples/encounters/dragon.toml --seed 1 --replay 7
  oddsmith encounter --party fighter:3,cleric:3 --monsters orc --balance count --target 80
  oddsmith encounter --party fighter:3,cleric:3 --sweep --output table.csv"""

_SECONDS_TO_LOAD = 3  # A kernel that takes longer than this is being compiled.

#: Flags that mean something only beside one of some others.
_GOES_WITH = {
    "target": ("balance",),
    "chance": ("balance",),
    "scheduler": ("sweep",),
    "output": ("sweep",),
    "style": ("balance", "replay", "sweep"),
}
_CLASHES = {
    "replay": ("csv", "plot"),
    "sweep": ("plot",),
    "print_party": ("json", "csv", "plot"),
    "scheduler": ("jobs",),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    whole = flag_type(parse_whole)
    parser.add_argument("file", nargs="?", metavar="FILE", help="an encounter file, or - for standard input")
    parser.add_argument(
        "--party", action="append", metavar="WHO", help="such as fighter:5,cleric:5, or a creature file"
    )
    parser.add_argument(
        "--monsters", action="append", metavar="WHO", help='such as "1 ogre, 6 goblins", or "2 mine.md"'
    )
    parser.add_argument("--creatures", action="append", metavar="FILE", help="stat blocks to find names in")
    parser.add_argument("--surprised", type=str.lower, choices=[*SIDES, "none"])
    hint = (
        "the edition for surprise, and for named features such as great weapon fighting (default: 5e-2024); "
        "the presets, spells and bestiary are those of SRD 5.1 in either"
    )
    parser.add_argument("--rules", type=str.lower, choices=EDITIONS, help=hint)
    parser.add_argument("--round-limit", type=whole, metavar="N", help="rounds before a stalemate (default: 100)")
    for flag, whose in (("--tactics", "monsters'"), ("--party-tactics", "party's")):
        hint = f"fix one of the {whose} tactics: {', '.join(Tactics._fields)}"
        parser.add_argument(flag, type=flag_type(_parse_tactics), action="extend", metavar="KEY=VALUE", help=hint)
    hint = f"fights to run (default: {DEFAULT_TRIALS:,}, and {DEFAULT_SWEEP_TRIALS:,} in a sweep)"
    parser.add_argument("--trials", type=whole, metavar="N", help=hint)
    parser.add_argument("--seed", type=whole, metavar="N", help="repeat an earlier run")
    parser.add_argument("--jobs", type=whole, metavar="N", help="threads to use (default: one for each core)")

    asks = parser.add_mutually_exclusive_group()
    hint = "find the count or hp of the first monster, or as in kobold.count, that gives the target"
    asks.add_argument("--balance", nargs="?", const="count", metavar="STAT", help=hint)
    asks.add_argument("--replay", type=whole, metavar="N", help="narrate fight N of the run")
    hint = "CSV of the party against each monster named, or in the bestiary, at these counts (default: 1..8)"
    asks.add_argument(
        "--sweep", nargs="?", const=DEFAULT_COUNTS, type=flag_type(parse_range), metavar="A..B", help=hint
    )
    asks.add_argument("--print-party", action="store_true", default=None, help="print the party as TOML to edit")
    hint = "for --balance (default: 90 to win, 10 for a death)"
    parser.add_argument("--target", type=flag_type(parse_rate), metavar="PERCENT", help=hint)
    parser.add_argument(
        "--chance", type=str.lower, choices=list(DEFAULT_TARGETS), help="what --target is the chance of"
    )
    parser.add_argument(
        "--style", type=str.lower, choices=list(STYLES), help="the monsters' tactics (default: typical)"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run the sweep on this Dask cluster")
    parser.add_argument("--output", metavar="FILE", help="write the sweep's CSV here")

    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", default=None, help="print JSON")
    formats.add_argument("--csv", action="store_true", default=None, help="print CSV")
    parser.add_argument("--plot", metavar="FILE", help="also draw a chart, to a .png, .svg or .html file")
    add_limit_option(parser)


def run(options: argparse.Namespace) -> None:
    _check_flags(options)
    encounter = _read(options)
    options.seed, options.style = seed_from(options), options.style or "typical"
    if options.trials is None:
        options.trials = DEFAULT_TRIALS if options.sweep is None else DEFAULT_SWEEP_TRIALS
    elif options.replay is not None and options.replay > options.trials:
        raise OddsmithError(f"A run of {options.trials:,} has no fight {options.replay:,}.")
    if options.print_party:
        print(as_toml(creature for creature, count in encounter.party for _ in range(count)), end="")
        print_notes(wording.absences(encounter))
    elif options.sweep is not None:
        _sweep(encounter, options)
    else:
        check_run(encounter, options.trials, options.seed)
        answer = _replay if options.replay is not None else _assess if options.balance is None else _balance
        answer(encounter, options, EncounterText(Screen.of(sys.stdout), fractions=False))


def _parse_tactics(text: str) -> list[tuple[str, str]]:
    pairs = [piece.partition("=") for piece in text.split(",")]
    if not all(value for _, _, value in pairs):
        raise OddsmithError("Write it as area_targets=3.")
    return [(key.strip(), value.strip()) for key, _, value in pairs]


def _check_flags(options: argparse.Namespace) -> None:
    def flag(key: str) -> str:
        return "--" + key.replace("_", "-")

    given = {key for key, value in vars(options).items() if value is not None}
    for key, partners in _GOES_WITH.items():
        if key in given and given.isdisjoint(partners):
            raise OddsmithError(f"{flag(key)} goes with {' or '.join(map(flag, partners))}.")
    for key, rivals in _CLASHES.items():
        for rival in given.intersection(rivals) if key in given else ():
            raise OddsmithError(f"{flag(key)} cannot go with {flag(rival)}.")
    if options.output is not None and not Path(options.output).parent.is_dir():
        raise OddsmithError(f"Cannot write {printable(options.output)}: there is no such folder.")
    check_output_options(options)


def _read(options: argparse.Namespace) -> Encounter:
    keys = ("party", "monsters", "creatures", "surprised", "rules", "round_limit")
    changes: dict[str, Any] = {key: getattr(options, key) for key in keys}
    changes |= {key: dict(getattr(options, key) or ()) for key in ("tactics", "party_tactics")}
    if options.file is None:
        return build_encounter({}, "The command", Path(), changes, limits_from(options))
    return read_encounter(options.file, limits=limits_from(options), **changes)


@contextmanager
def _simulating(here: bool = True) -> Iterator[Progress]:
    if here:
        with waiting_shown("Compiling the simulator, which is needed only once", _SECONDS_TO_LOAD):
            load_kernel()
    with progress_shown("Simulating") as progress:
        yield progress


def _notes(encounter: Encounter, styles: Mapping[str, Odds]) -> list[str]:
    return [*warnings(encounter, styles), f"Read as: {wording.describe(encounter)}.", *wording.rulings(encounter)]


def _assess(encounter: Encounter, options: argparse.Namespace, text: EncounterText) -> None:
    with _simulating() as progress:
        assessment = assess(encounter, trials=options.trials, seed=options.seed, jobs=options.jobs, progress=progress)
    if options.plot is not None:
        save_plot(encounter_chart(encounter, assessment.styles), options.plot)
    if options.json:
        print_json(encounter_data.assessment_as_json(assessment))
    elif options.csv:
        encounter_data.write_odds_csv("style", assessment.styles, sys.stdout)
        print_notes(_notes(encounter, assessment.styles))
    else:
        print_lines(text.assessment(assessment))


def _balance(encounter: Encounter, options: argparse.Namespace, text: EncounterText) -> None:
    target = None if options.target is None else float(options.target / 100)
    settings = {key: getattr(options, key) for key in ("trials", "seed", "style", "jobs")}
    with _simulating() as progress:
        found = balance(
            encounter, options.balance, target, chance=options.chance or "win", progress=progress, **settings
        )
    if options.plot is not None:
        save_plot(encounter_chart(found.encounter, found.styles), options.plot)
    if options.json:
        print_json(encounter_data.balance_as_json(found))
    elif options.csv:
        encounter_data.write_odds_csv(found.stat, found.neighbours, sys.stdout)
        missed = [f"No {found.stat} in reach gives the target."] * (not found.reached)
        print_notes([*missed, *_notes(found.encounter, found.styles)])
    else:
        print_lines(text.balance(found))


def _replay(encounter: Encounter, options: argparse.Namespace, text: EncounterText) -> None:
    with _simulating():
        fight = replay(encounter, options.replay, seed=options.seed, style=options.style)
    if options.json:
        print_json(encounter_data.replay_as_json(encounter, fight, options.seed, options.style))
    else:
        print_lines(text.replay(encounter, fight, options.seed, options.style))


def _sweep(encounter: Encounter, options: argparse.Namespace) -> None:
    is_local = options.scheduler is None
    run = {key: getattr(options, key) for key in ("trials", "seed", "style")}
    with nullcontext() if is_local else cluster_at(options.scheduler) as executor, _simulating(is_local) as progress:
        rows = sweep(encounter, options.sweep, jobs=options.jobs, executor=executor, progress=progress, **run)
    table = io.StringIO()
    encounter_data.write_sweep_csv(rows, stream=table, **run)
    if options.output is not None:
        write_whole(Path(options.output), table.getvalue().encode())
        print(f"Wrote {printable(options.output)}", file=sys.stderr)
    if options.json:
        print_json(encounter_data.sweep_as_json(encounter, rows, **run))
    else:
        print(table.getvalue() if options.output is None else "", end="")
        reading = f"Sampled: {wording.lineup(encounter.party)} against each monster alone."
        print_notes([*wording.warnings(encounter), reading, *wording.rulings(encounter)])
