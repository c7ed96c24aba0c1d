"""The parts of a report, with every figure already in words. A terminal and the page each lay them out."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias


class Table(NamedTuple):
    """`title` heads the column of `names`."""

    title: str
    names: Sequence[str]
    columns: dict[str, list[str]]


class Listing(NamedTuple):
    title: str
    items: Sequence[str]


class Sentences(NamedTuple):
    lines: Sequence[str]


class Figure(NamedTuple):
    label: str
    value: str
    remark: str = ""


class Headline(NamedTuple):
    figures: Sequence[Figure]


class Caution(NamedTuple):
    """What the reader must see before trusting the figures."""

    lines: Sequence[str]


class Story(NamedTuple):
    """Lines whose indentation matters."""

    lines: Sequence[str]


class Chart(NamedTuple):
    title: str
    spec: dict[str, Any]


class Folded(NamedTuple):
    """Detail that the page folds away."""

    title: str
    blocks: Sequence["Printable"]


Printable: TypeAlias = Table | Listing | Sentences
Block: TypeAlias = Printable | Headline | Caution | Story | Chart | Folded
