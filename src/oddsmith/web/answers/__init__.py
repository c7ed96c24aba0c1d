"""From a request's bytes to its reply. Nothing here takes a path, so no request can name a file."""

import io
import json
from collections.abc import Iterable
from typing import Any

from oddsmith.errors import OddsmithError, printable
from oddsmith.limits import Limits
from oddsmith.report.blocks import Block, Chart, Figure, Folded, Headline, Table
from oddsmith.web.answers import attack, creatures, dice, duel, encounter
from oddsmith.web.answers.request import QUESTION_KEYS, Request
from oddsmith.web.replies import BAD_INPUT, Reply, RequestError, json_reply, refusal, refusal_of

ANSWERS = {
    "odds": (dice.odds, dice.ODDS_KEYS),
    "roll": (dice.roll, dice.ROLL_KEYS),
    "roll-each": (dice.roll_each, dice.ROLL_EACH_KEYS),
    "attack": (attack.attack, attack.KEYS),
    "duel": (duel.duel, duel.KEYS),
    "encounter": (encounter.encounter, encounter.KEYS),
    "statblock": (creatures.statblock, ("text",)),
    "bestiary": (creatures.search, ("search",)),
}


def reply_to(route: str, body: bytes, limits: Limits) -> Reply:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        return refusal(BAD_INPUT, "The request is not JSON.", 'Send an object such as {"text": "2d6"}.')
    answer_to, keys = ANSWERS[route]
    try:
        request = Request(data, keys, limits)
        answer = answer_to(request)
        if request.flag("csv"):
            if answer.write_csv is None:
                raise request.error("This answer is no table.", "csv")
            request.forbid([*QUESTION_KEYS, "display"], "CSV lists every total")
            answer.write_csv(stream := io.StringIO())
            return Reply(200, "text/csv", stream.getvalue().encode(errors="replace"))
        display = {"display": _as_json(answer.blocks())} if request.flag("display") else {}
        return json_reply(answer.document() | display)
    except RequestError as refused:
        return refusal_of(refused.error, **refused.about)
    except OddsmithError as error:
        return refusal_of(error, **({"field": error.origin.key} if error.origin and error.origin.key in keys else {}))


def warm_up(limits: Limits) -> None:
    """Loads what everyday requests need."""
    reply_to("odds", b'{"text": "30d6", "display": true}', limits)


def _as_json(blocks: Iterable[Block]) -> list[dict[str, Any]]:
    """Blocks with nothing in them are left out."""
    return [{"kind": type(block).__name__.lower(), **_fields(block)} for block in blocks if block[-1]]


def _fields(block: Block) -> dict[str, Any]:
    match block:
        case Folded():
            return {"title": printable(block.title), "blocks": _as_json(block.blocks)}
        case Headline():
            return {"figures": [Figure(*map(printable, figure))._asdict() for figure in block.figures]}
        case Table():
            rows = zip(block.names, *block.columns.values(), strict=True)
            return {"headings": [block.title, *block.columns], "rows": [list(map(printable, row)) for row in rows]}
        case Chart():
            return block._asdict()
    return block._asdict() | {block._fields[-1]: list(map(printable, block[-1]))}
