"""The pieces that the text reports of fights share: figures, lists and tables."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from oddsmith import figures
from oddsmith.errors import excerpt
from oddsmith.report.blocks import Printable, Sentences, Table
from oddsmith.report.screen import GAP, Screen, aligned, side_by_side

LONGEST_NAME = 28


class Writer:
    def __init__(self, screen: Screen, fractions: bool):
        self.screen = screen
        self._fractions = fractions

    def listed(self, title: str, items: Sequence[str]) -> list[str]:
        return (
            [title, *(line for item in items for line in self.screen.wrap(f"{GAP}- {item}", GAP * 2))] if items else []
        )

    def spaced(self, blocks: Iterable[Printable]) -> Iterator[str]:
        """Each block that has anything in it, after a blank line."""
        for block in blocks:
            if isinstance(block, Sentences):
                lines = [row for line in block.lines for row in self.screen.wrap(line)]
            else:
                lines = table(*block) if isinstance(block, Table) else self.listed(*block)
            yield from ["", *lines] if lines else []

    def chance(self, chance: Fraction | float) -> str:
        return figures.percent(chance) + self._exactly(chance)

    def mean(self, mean: Fraction | float) -> str:
        return figures.two_decimals(mean) + self._exactly(mean)

    def _exactly(self, number: Fraction | float) -> str:
        is_wanted = self._fractions and isinstance(number, Fraction) and number.denominator > 1
        return f" = {figures.fraction(Fraction(number))}" if is_wanted else ""


def table(title: str, names: Sequence[str], columns: dict[str, list[str]]) -> list[str]:
    first = aligned([title, *(excerpt(name, LONGEST_NAME) for name in names)], left=True)
    return side_by_side([first, *(aligned([heading, *cells]) for heading, cells in columns.items())])
