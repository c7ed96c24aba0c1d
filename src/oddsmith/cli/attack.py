"""A whole turn's exact damage, from flags or from turn files. Flags also change what a file says."""

import argparse
import sys
from fractions import Fraction
from typing import Any

from oddsmith.cli.options import add_limit_option, flag_type, limits_from, seed_from
from oddsmith.cli.output import (
    add_output_options,
    check_output_options,
    plot,
    print_json,
    print_lines,
    print_notes,
    save_plot,
    show,
)
from oddsmith.combat.attack import find_ac, find_bonus, play, read_turn, solve, sweep
from oddsmith.combat.attack.answers import TurnOdds
from oddsmith.combat.attack.model import RULES, Turn
from oddsmith.combat.attack.turn_file import build_turn
from oddsmith.errors import OddsmithError
from oddsmith.numeric import parse_number, parse_range, parse_rate, parse_whole
from oddsmith.report import attack_data
from oddsmith.report.attack_text import TurnText
from oddsmith.report.screen import Screen

EXAMPLES = """examples:
  oddsmith attack --bonus 7 --ac 15 --damage 1d8+4 --attacks 2 --hp 52
  oddsmith attack --dc 15 --save-bonus 3 --damage "8d6 fire" --targets 4 --hp 27
  oddsmith attack examples/rogue.toml --roll --seed 1
  oddsmith attack examples/fighter.toml examples/paladin.toml --ac 10..25 --plot builds.png
  oddsmith attack examples/fighter.toml --find-bonus 80% --rounds 3"""

#: The flags that describe the one attack of the quick form, with the key that each stands for.
_ATTACK_FLAGS = {
    "bonus": "bonus",
    "damage": "damage",
    "attacks": "times",
    "dc": "dc",
    "on_save": "on_save",
    "mastery": "mastery",
}
_CHANGES = (
    *("rules", "rounds", "features", "advantage", "disadvantage", "crit_range", "hp", "save_bonus", "count"),
    *("evasion", "resistance", "vulnerability", "immunity", "regeneration"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    whole: dict[str, Any] = {"type": flag_type(parse_whole), "metavar": "N"}
    switch: dict[str, Any] = {"action": "store_true", "default": None}
    parser.add_argument("files", nargs="*", metavar="FILE", help="a turn file, or - for standard input")

    quick = parser.add_argument_group("one attack, in place of a file")
    quick.add_argument("--bonus", metavar="N", help="the attack bonus, such as 7 or 5+1d4")
    quick.add_argument("--damage", metavar="EXPR", help='such as 1d8+4 or "1d8+4 slashing + 2d6 fire"')
    quick.add_argument("--attacks", **whole, help="how many are made in a turn")
    quick.add_argument("--mastery", metavar="NAME", help="vex, topple or graze")
    quick.add_argument("--dc", **whole, help="make it a saving-throw effect with this DC")
    quick.add_argument("--on-save", metavar="half|none", help="the damage on a successful save (default: half)")

    turn = parser.add_argument_group("the turn")
    turn.add_argument("--rules", type=str.lower, choices=list(RULES), help="default: 5e-2024")
    turn.add_argument("--advantage", **switch)
    turn.add_argument("--disadvantage", **switch)
    turn.add_argument("--crit-range", **whole, help="the lowest natural roll that crits")
    turn.add_argument(
        "--feature", dest="features", action="append", metavar="NAME", help='such as bless or "deadly d8"'
    )
    turn.add_argument("--rounds", **whole, help="the rounds to total, and for the best play to plan for (default: 1)")

    target = parser.add_argument_group("the target")
    target.add_argument("--ac", type=flag_type(parse_range), metavar="N", help="armor class, or a range such as 10..25")
    target.add_argument("--hp", **whole)
    target.add_argument("--save-bonus", metavar="N")
    target.add_argument("--targets", dest="count", **whole, help="how many are caught by a saving-throw effect")
    target.add_argument("--evasion", **switch)
    for defence in ("resistance", "vulnerability", "immunity"):
        target.add_argument(f"--{defence}", action="append", metavar="TYPE")
    target.add_argument("--regeneration", **whole, help="HP regained after each round")

    other = parser.add_argument_group("other questions").add_mutually_exclusive_group()
    other.add_argument(
        "--find-ac", type=flag_type(parse_number), metavar="MEAN", help="the lowest AC that holds the mean to this"
    )
    other.add_argument(
        "--find-bonus",
        type=flag_type(parse_rate),
        metavar="PERCENT",
        help="the lowest bonus that drops the target so often",
    )
    other.add_argument("--roll", action="store_true", help="play the turn once, with dice")
    parser.add_argument("--seed", **whole, help="with --roll: the same seed plays the same turn")
    add_output_options(parser)
    add_limit_option(parser)


def run(options: argparse.Namespace) -> None:
    check_output_options(options)
    _refuse_idle_flags(options)
    turns, text = _turns(options), TurnText(Screen.of(sys.stdout), options.fractions)
    if options.roll:
        _roll(turns, options, text)
    elif options.find_ac is not None or options.find_bonus is not None:
        _find(turns, options, text)
    elif options.ac and len(options.ac) > 1:
        _sweep(turns, options, text)
    else:
        _solve([solve(turn) for turn in turns], options, text)


def _refuse_idle_flags(options: argparse.Namespace) -> None:
    """A flag that would do nothing is an error."""
    is_sweep = bool(options.ac) and len(options.ac) > 1
    is_other = options.roll or options.find_ac is not None or options.find_bonus is not None
    wants_distribution = options.questions or options.csv or options.plot or options.all_rows
    problems = {
        "--seed goes with --roll.": options.seed is not None and not options.roll,
        "--find-ac looks for the AC, so it takes no --ac.": options.find_ac is not None and options.ac,
        "--roll and --find-bonus take one AC, not a range.": is_other and is_sweep,
        "--roll and the --find flags give no distribution to question, list or plot.": is_other and wants_distribution,
        "Over a range of ACs, --at-least and the like need --json.": is_sweep
        and options.questions
        and not options.json,
        "--roll plays one turn file at a time.": options.roll and len(options.files) > 1,
        "--ac does nothing to a saving-throw effect; give --save-bonus.": options.ac and options.dc is not None,
    }
    for flag in _ATTACK_FLAGS:
        problem = f"--{flag.replace('_', '-')} describes an attack in place of a file; change the file instead."
        problems[problem] = options.files and getattr(options, flag) is not None
    for problem, holds in problems.items():
        if holds:
            raise OddsmithError(problem)


def _turns(options: argparse.Namespace) -> list[Turn]:
    changes = {key: getattr(options, key) for key in _CHANGES} | {"ac": options.ac[0] if options.ac else None}
    limits = limits_from(options)
    if options.files:
        turns = [read_turn(file, limits=limits, **changes) for file in options.files]
        names = [turn.name for turn in turns]
        return [
            turn._replace(name=f"{turn.name} ({file})") if names.count(turn.name) > 1 else turn
            for turn, file in zip(turns, options.files, strict=True)
        ]
    attack = {key: getattr(options, flag) for flag, key in _ATTACK_FLAGS.items()}
    if options.find_bonus is not None and options.bonus is options.dc is None:
        attack["bonus"] = 0
    if attack["damage"] is None or attack["bonus"] is attack["dc"] is None:
        raise OddsmithError(
            "Give a turn file, or --damage with --bonus or --dc.",
            hint="Try: oddsmith attack --bonus 7 --ac 15 --damage 1d8+4",
        )
    try:
        return [build_turn({"attack": attack}, "The flags", "Damage in a turn", changes, limits)]
    except OddsmithError as error:
        if error.origin:  # The quick form is read as a turn file would be, but its errors should name what was typed.
            _, key, problem = error.origin
            flag = {"times": "attacks", "count": "targets", "features": "feature"}.get(key, key).replace("_", "-")
            error.message = f"--{flag}: {problem}" if key else problem
        raise


def _solve(all_odds: list[TurnOdds], options: argparse.Namespace, text: TurnText) -> None:
    results = [attack_data.result_of(odds) for odds in all_odds]
    if options.json:
        plot(results, options)
        print_json(attack_data.turns_as_json(all_odds, options.questions, options.fractions))
    elif options.csv or options.questions:
        show(attack_data.all_results(all_odds), options)
        print_notes(dict.fromkeys(ruling for odds in all_odds for ruling in odds.rulings))
    else:
        # Worked out first, so that a refusal cannot come halfway down the page.
        details = [line for odds in all_odds for line in text.details(odds, heading=len(all_odds) > 1)]
        show(results, options)
        print_lines([*details, *text.rulings(all_odds)])


def _sweep(turns: list[Turn], options: argparse.Namespace, text: TurnText) -> None:
    swept = sweep(turns, options.ac)
    if options.plot is not None:
        from oddsmith.report.attack_chart import sweep_spec

        save_plot(sweep_spec(swept), options.plot)
    if options.json:
        print_json(attack_data.sweep_as_json(swept, options.questions, options.fractions))
    elif options.csv:
        attack_data.write_sweep_csv(swept, sys.stdout, options.fractions)
        print_notes(dict.fromkeys(ruling for row in swept.odds for ruling in row[0].rulings))
    else:
        print_lines(list(text.sweep(swept)))


def _find(turns: list[Turn], options: argparse.Namespace, text: TurnText) -> None:
    if options.find_ac is not None:
        goal, find, tell = options.find_ac, find_ac, text.found_ac
    else:
        goal, find, tell = Fraction(options.find_bonus, 100), find_bonus, text.found_bonus  # type: ignore[assignment]
    all_found = [find(turn._replace(rounds=max(each.rounds for each in turns)), goal) for turn in turns]
    if options.json:
        print_json(attack_data.found_as_json(all_found, options.fractions))
    else:
        print_lines(line for found in all_found for line in tell(found, goal))
        print_lines(text.rulings([found.odds for found in all_found]))


def _roll(turns: list[Turn], options: argparse.Namespace, text: TurnText) -> None:
    (turn,) = turns
    odds, seed = solve(turn), seed_from(options)
    played = play(turn, seed)
    if options.json:
        print_json(
            {"label": turn.name, "reading": odds.reading, "seed": seed, **played._asdict(), "rulings": odds.rulings}
        )
    else:
        print_lines([*text.played(odds, played, seed), *text.rulings([odds])])
