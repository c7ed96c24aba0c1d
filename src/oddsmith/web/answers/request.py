"""A request's fields, and the forms that its answer can take."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TextIO

from oddsmith.core.chance import fresh_seed
from oddsmith.documents import Section
from oddsmith.errors import OddsmithError
from oddsmith.limits import Limits
from oddsmith.numeric import parse_number
from oddsmith.report.blocks import Block
from oddsmith.report.result import Question
from oddsmith.web.replies import RequestError

QUESTION_KEYS = ("at_least", "at_most", "exactly")

_MOST_SEED = 2**63 - 1


class Answer(NamedTuple):
    """Each form is made only if it is asked for."""

    document: Callable[[], dict[str, Any]]
    blocks: Callable[[], Iterable[Block]]
    write_csv: Callable[[TextIO], None] | None = None


class Request(Section):
    def __init__(self, data: object, keys: Collection[str], limits: Limits):
        super().__init__(data, "The request", "", (*keys, "csv", "display"))
        self.limits = limits

    def typed(self, key: str) -> str:
        """Text exactly as it was sent, so that an error's place is right."""
        self.require(key)
        return self.data[key] if isinstance(self.data[key], str) else self.text(key)

    def seed(self, key: str = "seed") -> int:
        return self.whole(key, 0, -_MOST_SEED, _MOST_SEED) if key in self else fresh_seed()

    def questions(self) -> list[Question]:
        questions = []
        for kind in QUESTION_KEYS:
            targets = self.data.get(kind, [])
            with self.blaming(kind):
                listed = targets if isinstance(targets, list) else [targets]
                questions += [Question(kind, parse_number(str(each))) for each in listed]  # type: ignore[arg-type]
        return questions


@contextmanager
def at_fault(field: str, **about: object) -> Iterator[None]:
    """Names the field in any refusal from within, so that the page can mark it."""
    try:
        yield
    except OddsmithError as error:
        raise RequestError(error, field=field, **about) from None
