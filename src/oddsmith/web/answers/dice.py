"""The dice box: notation, a roll to a line, or an AnyDice program."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import count
from typing import TypeVar

from oddsmith import anydice, figures
from oddsmith.core.dist import Dist
from oddsmith.errors import OddsmithError
from oddsmith.limits import check
from oddsmith.notation import answers as notation
from oddsmith.notation.rolled import Roll
from oddsmith.notation.syntax.dialects import DIALECTS
from oddsmith.report import programs
from oddsmith.report.blocks import Block, Caution, Chart, Figure, Headline, Sentences
from oddsmith.report.chart import view_spec
from oddsmith.report.data import as_json, write_csv
from oddsmith.report.result import Result
from oddsmith.report.rolls import roll_as_json
from oddsmith.report.views import VIEWS
from oddsmith.web.answers import distributions
from oddsmith.web.answers.request import QUESTION_KEYS, Answer, Request, at_fault
from oddsmith.web.replies import RequestError

T = TypeVar("T")

ROLL_KEYS = ("text", "dialect", "seed")
ROLL_EACH_KEYS = (*ROLL_KEYS, "language")
ODDS_KEYS = ("text", "dialect", "language", "view", "fractions", *QUESTION_KEYS)

_LANGUAGES = ("notation", "anydice")
_MOST_ROLLS = 50
# How a line of a program starts. No roll starts so, though its label or comment may hold any word.
_PROGRAM = re.compile(
    r"""^[^\S\n]*(?:\\|(?i:output)\b|function\b|loop\b|set\s*["“]|if\b|\[(?:highest|lowest|middle|explode|count)\ )""",
    re.MULTILINE,
)
# `X: 3` starts a program, or is someone naming a roll.
_ASSIGNMENT = re.compile(r"^[^\S\n]*[A-Z_]+[^\S\n]*:", re.MULTILINE)
_NAMED = re.compile(r"\s*([^\W\d][\w ]{0,40}):(.{1,60})")


def odds(request: Request) -> Answer:
    questions, fractions = request.questions(), request.flag("fractions")
    view, dialect = request.choice("view", VIEWS, "normal"), _dialect(request)
    if _is_program(request):
        outputs = _run(request)
        results = programs.results_of(outputs)
        empty = [f"{output.label} is the empty die: it has no outcome." for output in outputs if not output.dist]
        seen = f"an AnyDice program with {figures.plural(len(outputs), 'output')}"
        return Answer(
            lambda: programs.program_as_json(outputs, questions, fractions),
            lambda: _blocks(seen, results, view, [*outputs.warnings, *empty]),
            lambda stream: programs.write_program_csv(outputs, stream, fractions),
        )
    results = _each_line(request, lambda line: Result.of(notation.odds(line, dialect, limits=request.limits)))
    notes = [f"{result.label}: {note}" for result in results for note in result.notes]
    seen = f"{figures.plural(len(results), 'roll')} in {DIALECTS[dialect].title if dialect else 'dice'} notation"
    return Answer(
        lambda: as_json(results, questions, fractions),
        lambda: _blocks(seen, results, view, notes),
        lambda stream: write_csv(results, stream, fractions),
    )


def roll(request: Request) -> Answer:
    seed, text, dialect = request.seed(), request.typed("text"), _dialect(request)
    with at_fault("text"):
        rolled = notation.roll(text, dialect, seed, limits=request.limits)
    return Answer(lambda: roll_as_json(rolled, seed), lambda: [Headline([_figure(rolled)])])


def roll_each(request: Request) -> Answer:
    """Roll `n` of the box, from 0, is rolled as `oddsmith roll` would from `seed + n`."""
    seed, dialect = request.seed(), _dialect(request)
    if _is_program(request):
        outputs, generator = _run(request), random.Random(seed)
        entries = [{"label": o.label, "reading": o.reading, "total": _drawn(o, generator)} for o in outputs]
        shown = [
            Figure(o.label, str(e["total"]) if o.dist else "-", "drawn from its odds")
            for o, e in zip(outputs, entries, strict=True)
        ]
        warnings = list(outputs.warnings)
    else:
        seeds = count(seed)
        rolled = _each_line(request, lambda line: notation.roll(line, dialect, next(seeds), limits=request.limits))
        entries = list(map(roll_as_json, rolled, count(seed)))
        shown, warnings = list(map(_figure, rolled)), []
    blocks: list[Block] = [Sentences([f"Rolled from seed {seed}:"]), Headline(shown)]
    return Answer(lambda: {"seed": seed, "rolls": entries, "warnings": warnings}, lambda: blocks)


def _figure(rolled: Roll) -> Figure:
    return Figure(rolled.text.strip(), figures.outcome(rolled.total), str(rolled))


def _drawn(output: anydice.Output, generator: random.Random) -> int | None:
    if not isinstance(dist := output.dist, Dist):
        return None
    return int(dist.quantile(Fraction(generator.randrange(sum(dist.weights.values())) + 1, dist.denominator)))


def _is_program(request: Request) -> bool:
    text = request.typed("text")
    with at_fault("text"):
        check(request.limits, "length", len(text))
    text = text.removeprefix("\ufeff")
    guess = "anydice" if _PROGRAM.search(text) or ("output" in text and _ASSIGNMENT.search(text)) else "notation"
    return request.choice("language", _LANGUAGES, guess) == "anydice"


def _dialect(request: Request) -> str | None:
    return request.choice("dialect", DIALECTS) or None


def _run(request: Request) -> anydice.Outputs:
    with at_fault("text", language="anydice"):
        return anydice.run(request.typed("text"), limits=request.limits)


def _each_line(request: Request, work: Callable[[str], T]) -> list[T]:
    lines = [(number, line) for number, line in enumerate(request.typed("text").split("\n"), 1) if line.strip()]
    with at_fault("text"):
        if not 0 < len(lines) <= _MOST_ROLLS:
            raise OddsmithError(f"Give 1 to {_MOST_ROLLS} rolls, one to a line.", hint="Try 4d6kh3, or: output 3d6")
    done = []
    for number, line in lines:
        try:
            done.append(work(line))
        except OddsmithError as error:
            if named := _NAMED.fullmatch(line):
                error.hint = f"To name a roll, write: {named[2].strip()} [{named[1]}]. A program needs an `output`."
            place = {} if error.position is None else {"column": max(0, line.find(error.source)) + error.position + 1}
            raise RequestError(error, field="text", language="notation", line=number, **place) from None
    return done


def _blocks(seen: str, results: Sequence[Result], view: str, cautions: list[str]) -> Iterator[Block]:
    yield Sentences([f"Read as {seen}."])
    yield Caution(cautions)
    if results:
        yield from distributions.means(results)
        yield Chart("", view_spec(results, view))
        yield distributions.readings(results)
        yield distributions.comparisons(results)
        yield distributions.summary(results)
        yield from distributions.chances(results, view)
