"""One family of errors: what is wrong, where, and what to try."""

from typing import NamedTuple

_CONTEXT = 36
_JOINERS = "\u200c\u200d"  # Invisible, but part of some scripts and emoji.


class Origin(NamedTuple):
    """The table and the key of a document that an error is about, and its message without them."""

    table: str
    key: str
    problem: str


class OddsmithError(ValueError):
    """Every refusal. `str()` gives the message, a caret under the place if one is known, and the hint."""

    def __init__(self, message: str, *, hint: str = "", source: str = "", position: int | None = None):
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.source = source
        self.position = position
        #: How the work came to this place, innermost step first.
        self.trail: tuple[str, ...] = ()
        self.origin: Origin | None = None

    def __str__(self) -> str:
        pointer = "" if self.position is None else _point_at(self.source, self.position)
        return "\n".join(filter(None, [self.message, pointer, *(f"  {step}" for step in self.trail), self.hint]))


class LimitError(OddsmithError):
    """The job is larger than one of the `Limits` allows. `limit` names it, if raising it would help."""

    def __init__(self, message: str, *, hint: str = "", limit: str = ""):
        usual = limit and f"Raise it with --limit {limit}=N, or in Python with limits=Limits({limit}=N)."
        super().__init__(message, hint=hint or usual)
        self.limit = limit


class Meaning(NamedTuple):
    """One way to read an ambiguous text. `spelling` has only this meaning; it is empty if there is none."""

    dialects: tuple[str, ...]
    words: str
    spelling: str


class AmbiguityError(OddsmithError):
    """The text means different things to different tools. `meanings` lists them."""

    def __init__(self, message: str, *, hint: str = "", meanings: tuple[Meaning, ...] = ()):
        super().__init__(message, hint=hint)
        self.meanings = meanings


def missing_extra(who_needs: str, extra: str) -> OddsmithError:
    hint = f'In the Oddsmith folder, run: pip install ".[{extra}]"'
    return OddsmithError(f"{who_needs} the extra `{extra}`.", hint=hint)


def printable(text: str) -> str:
    """Text that cannot steer a terminal: each control character becomes one harmless one."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _JOINERS else " " if c.isspace() else "\ufffd" for c in text)


def excerpt(text: str, width: int = 60) -> str:
    """A user's text, short and safe enough to quote."""
    return printable(text if len(text) <= width else text[: width - 3] + "...")


def line_of(source: str, position: int) -> int:
    return source.count("\n", 0, position) + 1


def _point_at(source: str, position: int) -> str:
    line_start = source.rfind("\n", 0, position) + 1
    source, position = source[line_start:].partition("\n")[0], position - line_start
    start = max(0, position - _CONTEXT)
    before = ("..." if start else "") + printable(source[start:position])
    return f"  {before}{excerpt(source[position:], _CONTEXT)}\n  {' ' * len(before)}^"
