"""The dice box: notation, a roll to a line, or an AnyDice program."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from oddsmith import anydice, figures
from oddsmith.errors import OddsmithError
from oddsmith.limits import check
from oddsmith.notation import answers as notation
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
ROLLS_KEYS = (*ROLL_KEYS, "language")
ODDS_KEYS = ("text", "dialect", "language", "view", "fractions", *QUESTION_KEYS)

_LANGUAGES = ("notation", "anydice")
_MOST_ROLLS = 50
# How a line of a program starts. No roll starts so, though its label or comment may hold any word.
_PROGRAM = re.compile(
    r"""^[^\S\n]*(?:\\|(?i:output)\b|function\b|loop\b|set\s*["“]|if\b|[A-Z_]+[^\S\n]*:|\[[a-z]+\ [^][\n]*d[0-9{])""",
    re.MULTILINE,
)


def odds(request: Request) -> Answer:
    questions, fractions = request.questions(), request.flag("fractions")
    view = request.choice("view", VIEWS, "normal")
    if _is_program(request):
        outputs = _run(request)
        results = programs.results_of(outputs)
        empty = [f"{output.label} is the empty die: it has no outcome." for output in outputs if not output.dist]
        seen = f"an AnyDice program with {figures.plural(len(outputs), 'output')}"
        return Answer(
            lambda: programs.program_as_json(outputs, questions, fractions),
            lambda: _blocks(seen, results, view, [*outputs.warnings, *empty]),
            lambda stream: write_csv(results, stream, fractions),
        )
    dialect = _dialect(request)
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
    figure = Figure(rolled.text.strip(), figures.outcome(rolled.total), str(rolled))
    return Answer(lambda: roll_as_json(rolled, seed), lambda: [Headline([figure])])


def rolls(request: Request) -> Answer:
    """One roll of everything in the box. Line `n`, from 0, is rolled as `oddsmith roll` would from `seed + n`."""
    seed = request.seed()
    entries: list[dict[str, Any]] = []
    shown = []
    if _is_program(request):
        generator = random.Random(seed)
        for result in programs.results_of(_run(request)):
            dist = result.dist
            total = dist.quantile(Fraction(generator.randrange(sum(dist.weights.values())) + 1, dist.denominator))
            entries.append({"label": result.label, "reading": result.reading, "total": total})
            shown.append(Figure(result.label, figures.outcome(total), "drawn from its odds"))
    else:
        dialect = _dialect(request)

        def roll_line(line: str) -> None:
            rolled = notation.roll(line, dialect, own := seed + len(entries), limits=request.limits)
            entries.append(roll_as_json(rolled, own))
            shown.append(Figure(line.strip(), figures.outcome(rolled.total), str(rolled)))

        _each_line(request, roll_line)
    return Answer(
        lambda: {"seed": seed, "rolls": entries}, lambda: [Sentences([f"Rolled from seed {seed}:"]), Headline(shown)]
    )


def _is_program(request: Request) -> bool:
    text = request.typed("text")
    with at_fault("text"):
        check(request.limits, "length", len(text))
    guess = "anydice" if _PROGRAM.search(text.removeprefix("\ufeff")) else "notation"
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
