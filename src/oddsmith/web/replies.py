"""What a route sends back."""

import json
from typing import Any, NamedTuple

from oddsmith.errors import AmbiguityError, LimitError, OddsmithError, line_of

BAD_INPUT, FORBIDDEN, TOO_LARGE, OVER_A_LIMIT, BUSY, OUR_FAULT = 400, 403, 413, 422, 429, 500


class Reply(NamedTuple):
    status: int
    media_type: str
    body: bytes


class RequestError(Exception):
    """A refusal, with the request's field that is at fault and whatever else is known of it."""

    def __init__(self, error: OddsmithError, **about: object):
        super().__init__(error.message)
        self.error = error
        self.about = about


def json_reply(document: dict[str, Any], status: int = 200) -> Reply:
    return Reply(status, "application/json", json.dumps(document, allow_nan=False).encode())


def refusal(status: int, message: str, hint: str = "", **about: object) -> Reply:
    return json_reply({"error": {"message": message, "hint": hint, **about}}, status)


def refusal_of(error: OddsmithError, **about: object) -> Reply:
    if error.position is not None and error.source:
        column = error.position - error.source.rfind("\n", 0, error.position)
        about = {"line": line_of(error.source, error.position), "column": column} | about
    if error.trail:
        about["trail"] = error.trail
    if isinstance(error, AmbiguityError):
        about["meanings"] = [meaning._asdict() for meaning in error.meanings]
    if isinstance(error, LimitError):
        hint = f"Ask for less, or start the server with --limit {error.limit}=N." if error.limit else error.hint
        return refusal(OVER_A_LIMIT, error.message, hint, **about)
    return refusal(BAD_INPUT, error.message, error.hint, **about)


OUT_OF_MEMORY = refusal(
    OVER_A_LIMIT,
    "The work ran out of memory, or its worker was ended.",
    "Ask for less, or start the server with --limit megabytes=N.",
)
