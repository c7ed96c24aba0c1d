"""Reads which actions a multiattack or a legendary action takes. A sentence with an unknown word is left over."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import combinations, islice, product
from typing import NamedTuple, TypeAlias

from oddsmith.combat.creatures.model import Action
from oddsmith.combat.statblocks.amounts import mean
from oddsmith.combat.statblocks.leftovers import Leftover, leftover, topic_of
from oddsmith.combat.statblocks.phrases import NUMBER, NUMBERS, number, sentences

Way: TypeAlias = tuple[str, ...]

_MOST_WAYS, _MOST_ACTIONS, _LONGEST_NAME, _MOST_SENTENCES, _LONGEST_SENTENCE = 24, 40, 6, 12, 400

_TOKEN = re.compile(r"[\w']+|[,:]| - ")
_FILLER = {
    "a", "an", "also", "any", "attack", "attacks", "can", "combination", "each", "either", "he", "her", "his", "in",
    "it", "its", "make", "makes", "may", "of", "other", "she", "the", "their", "then", "they", "times", "to", "use",
    "uses", "using", "weapon", "with", "different", "those", "these",
}  # fmt: skip
_TIMES = {"once": 1, "twice": 2, "thrice": 3}
_VERB = re.compile(r"\b(?:makes?|uses?|attacks(?= twice| three| with| once)|replaces?)\b")
_WHEN_IT_CAN = re.compile(
    r",? if (?:available|it can|able|it is available|it's available)\b,?|^when its [\w ]{1,30} is available, "
    r"|^if it has an? \w{1,15} drawn, |\((?:[a-e]|level \d version)\) ?"
)
_SPELL = re.compile(r"(?:spellcasting to cast (?:(?! or | and )[\w' /]){1,40}|casts? (?:one|a) (?:spell|cantrip))")
_FORM = re.compile(r"^in \w{1,12}(?: or \w{1,12})? form, ")
_PROVISO = re.compile(r"\b(?:if|while|when|unless|provided)\b")
_LATE_ALTERNATIVE = re.compile(r",? or (?:it )?(?:makes|uses) [^,]{1,80}\b(?:if|while|when)\b.*")
_REPLACES = re.compile(r"\breplaces? (?P<old>.{1,80}?) with (?P<new>.{1,200})")
_IN_PLACE = re.compile(r"\b(?:uses?|makes?) (?P<new>.{1,80}?) (?:in place|instead) of (?P<old>.{1,80})")
_EACH_OF_WHICH = re.compile(rf", (each|any|{NUMBER}) of which (?:it|he|she) can replace with ")
_ONLY_ONE = re.compile(r", (?:only|no more than) one of which can be (?:with )?")
_ONCE_A_ROUND = re.compile(r"can't (?:take|use) this action again until the start of its next turn")
_RANDOM_COUNT = re.compile(r"\b([1-3])d([2-8])\b")


class Routines(NamedTuple):
    ways: list[Way]
    leftovers: list[Leftover]


@dataclass
class _Item:
    """So many uses of one of some actions."""

    count: int
    names: list[str] = field(default_factory=list)
    kind: str = ""  # "melee" or "ranged", if the text says.
    is_counted: bool = True


class _UnreadableError(Exception):
    pass


def is_once_a_round(text: str) -> bool:
    return bool(_ONCE_A_ROUND.search(text.lower()))


def without_once_a_round(text: str) -> str:
    """Without the sentence that says so."""
    kept = [sentence for sentence in sentences(text.lower()) if not _ONCE_A_ROUND.search(sentence)]
    return ". ".join(kept) + "."


class RoutineReader:
    def __init__(self, usable: Mapping[str, Action], unusable: Iterable[str], heads: int = 0):
        """`unusable` names the other entries: a routine may mention them, and then goes without."""
        self._usable = usable
        self._heads = heads
        self._names = {_stems(name): name for name in ("Spellcasting", *unusable, *usable)}
        owners: dict[Way, set[str]] = {}
        for stems, name in self._names.items():
            for stem in stems:
                owners.setdefault((stem,), set()).add(name)
        # "Its breath" will do for Fire Breath, if no other name has the word.
        self._short = {word: min(names) for word, names in owners.items() if len(names) == 1}

    def read(self, text: str) -> Routines:
        ways: list[Way] = []
        leftovers: list[Leftover] = []
        for index, sentence in enumerate(sentences(text.lower())):
            try:
                if index >= _MOST_SENTENCES or len(sentence) > _LONGEST_SENTENCE:
                    raise _UnreadableError
                ways = self._sentence(self._simplified(sentence, leftovers), ways, leftovers)[:_MOST_WAYS]
            except _UnreadableError:
                leftovers.append(self._unread(sentence))
        mentioned = dict.fromkeys(name for way in ways for name in way if name not in self._usable)
        leftovers += [Leftover(name) for name in mentioned]
        kept = dict.fromkeys(tuple(name for name in way if name in self._usable) for way in ways)
        return Routines([way for way in kept if way], leftovers)

    def _unread(self, sentence: str) -> Leftover:
        if _FORM.match(sentence):
            return Leftover("forms")
        named = [self._usable[token] for token in self._tokens(sentence[:_LONGEST_SENTENCE]) if token in self._usable]
        if named and _PROVISO.search(sentence):
            return Leftover("conditional attacks", damage=min(mean(action.damage) for action in named))
        return leftover(sentence)

    def _simplified(self, sentence: str, leftovers: list[Leftover]) -> str:
        sentence = _SPELL.sub("spellcasting ", _WHEN_IT_CAN.sub("", sentence))
        if late := _LATE_ALTERNATIVE.search(sentence):
            leftovers.append(Leftover("conditional attacks"))
            sentence = sentence[: late.start()]
        if dice := _RANDOM_COUNT.search(sentence):
            count = int(dice[1]) * (int(dice[2]) + 1) // 2
            leftovers.append(Leftover(f"random number of attacks ({count} are used)"))
            sentence = sentence.replace(dice[0], str(count))
        if self._heads and sentence.endswith(" as it has heads"):
            sentence = sentence.removesuffix(" as it has heads").replace("as many", str(self._heads))
        return sentence

    def _sentence(self, sentence: str, ways: list[Way], leftovers: list[Leftover]) -> list[Way]:
        verb = _VERB.search(sentence)
        if not verb or _PROVISO.search(sentence):
            raise _UnreadableError
        opening, rest = sentence[: verb.start()], sentence[verb.start() :]
        if "can't" in opening:
            raise _UnreadableError
        if swap := _REPLACES.match(rest) or _IN_PLACE.match(rest):
            return self._swapped(ways, swap["old"], swap["new"])
        new = self._ways_with_riders(rest)
        if _FORM.match(opening):
            leftovers.append(Leftover("forms"))
        elif re.search(r"\b(?:and|or|then)\b", opening) and (topic := topic_of(opening)):
            leftovers.append(Leftover(topic))
        if ways and re.search(r"\b(?:then|also)\b", opening):
            return [first + second for first in ways for second in new if len(first + second) <= _MOST_ACTIONS]
        return ways + new

    def _ways_with_riders(self, text: str) -> list[Way]:
        if found := _EACH_OF_WHICH.search(text):
            return self._swapped(self._ways(text[: found.start()]), found[1], text[found.end() :])
        if found := _ONLY_ONE.search(text):
            rationed = self._named(text[found.end() :])
            ways = [way for way in self._ways(text[: found.start()]) if not set(way) & set(rationed)]
            return self._swapped(ways, "one", text[found.end() :])
        return self._ways(text)

    def _swapped(self, ways: list[Way], old: str, new: str) -> list[Way]:
        """The ways as they were, and with each substitute in place of what it may replace."""
        words = old.split()
        stated = next((number(word) for word in words if re.fullmatch(NUMBER, word)), 1)
        replaceable, substitutes = self._named(old), self._named(new)
        if not ways or not substitutes:
            raise _UnreadableError
        swapped = list(ways)
        for way, substitute in islice(product(ways, substitutes), _MOST_WAYS):
            attacks = [name for name in way if name in (replaceable or self._pool(""))]
            is_free = (
                bool({"any", "each"} & set(words)) and substitute in self._usable and not self._is_rationed(substitute)
            )
            for start in range(len(attacks)):
                for count in range(1, len(attacks) + 1) if is_free else [stated]:
                    if len(given_up := attacks[start : start + count]) == count and not (is_free and start):
                        swapped.append(_without(way, given_up) + (substitute,) * (count if is_free else 1))
        return list(dict.fromkeys(swapped))

    def _named(self, text: str) -> list[str]:
        tokens = self._tokens(text)
        if not all(map(self._is_known, tokens)):
            raise _UnreadableError
        return [token for token in tokens if self._is_name(token)]

    def _ways(self, text: str) -> list[Way]:
        different = "different weapon" in text
        tokens = self._tokens(text.replace("each one", "each"))
        if not all(map(self._is_known, tokens)):
            raise _UnreadableError
        ways: list[Way] = []
        for alternative in _alternatives(tokens):
            items = self._items(alternative, is_menu="combination" in tokens)
            options = [self._options(item, different) for item in items]
            ways += [sum(picked, ()) for picked in islice(product(*options), _MOST_WAYS)]
        if not any(ways) or max(map(len, ways)) > _MOST_ACTIONS:
            raise _UnreadableError
        return ways

    def _items(self, tokens: list[str], is_menu: bool) -> list[_Item]:
        items: list[_Item] = []
        total, joiner = 0, ""
        for index, token in enumerate(tokens):
            if _is_multiplier(tokens, index):
                count = _TIMES.get(token) or number(token)
                if items and not items[-1].is_counted and joiner != "and":
                    items[-1].count, items[-1].is_counted = count, True
                else:
                    items.append(_Item(count))
            elif re.fullmatch(NUMBER, token):
                if len(items) == 1 and not items[0].names and not total and joiner != "and":
                    total = items.pop().count  # "Three attacks: one with ..., and two with ..."
                items.append(_Item(number(token)))
                joiner = ""
            elif token in ("melee", "ranged"):
                if not items or (items[-1].names and joiner):
                    items.append(_Item(1))
                items[-1].kind = token
            elif self._is_name(token):
                is_choice = joiner in ("or", ",") or (joiner == "and" and is_menu)
                if not items or (items[-1].names and not is_choice) or (joiner == "uses" and items[-1].is_counted):
                    if joiner == "and" and items and items[-1].count > 1 and tokens[index - 1] not in ("a", "an"):
                        raise _UnreadableError  # "Two attacks with its bite and claws": two of each, or in all?
                    items.append(_Item(1, is_counted=False))
                items[-1].names.append(token)
                joiner = ""
            elif token in ("and", "or", ","):
                joiner = token
            elif token in ("use", "uses", "makes", "make") and joiner in ("and", ","):
                joiner = "uses"
        if total and total != sum(item.count for item in items if item.is_counted):
            raise _UnreadableError
        return items

    def _options(self, item: _Item, different: bool) -> list[Way]:
        """Mixtures of "any combination" are left out: the best attack is worth making every time."""
        names = item.names or self._pool(item.kind)
        if different:
            return list(islice(combinations(names, item.count), _MOST_WAYS))
        return [(name,) * item.count for name in names]

    def _pool(self, kind: str) -> list[str]:
        return [
            name
            for name, action in self._usable.items()
            if action.bonus is not None and action.takes == "action" and not self._is_rationed(name)
            if not kind or action.ranged == (kind == "ranged")
        ]

    def _is_rationed(self, name: str) -> bool:
        action = self._usable[name]
        return bool(action.recharge or action.uses or action.shares)

    def _tokens(self, text: str) -> list[str]:
        """Words and marks, with each action's name as one token in its own spelling."""
        words = [":" if word == " - " else word for word in _TOKEN.findall(text)]
        stems = [_stem(word) for word in words]
        tokens, at = [], 0
        while at < len(words):
            spans = (tuple(stems[at : at + length]) for length in range(_LONGEST_NAME, 0, -1))
            span = next((span for span in spans if span in self._names), ())
            short = None if _is_grammar(words[at]) else self._short.get((stems[at],))
            tokens.append(self._names[span] if span else short or words[at])
            at += len(span) or 1
        return tokens

    def _is_name(self, token: str) -> bool:
        return not _is_grammar(token) and self._names.get(_stems(token)) == token

    def _is_known(self, token: str) -> bool:
        return _is_grammar(token) or self._is_name(token)


def _is_grammar(word: str) -> bool:
    marks = ("and", "or", ",", ":", "melee", "ranged")
    return word in _FILLER or word in NUMBERS or word in _TIMES or word in marks or bool(re.fullmatch(NUMBER, word))


def _is_multiplier(tokens: list[str], index: int) -> bool:
    is_number = bool(re.fullmatch(NUMBER, tokens[index]))
    return tokens[index] in _TIMES or (is_number and tokens[index + 1 : index + 2] == ["times"])


def _alternatives(tokens: list[str]) -> list[list[str]]:
    """Split at each "or" that starts afresh, with a verb or a count, and is no choice within one item."""
    alternatives: list[list[str]] = [[]]
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if token == "or" and (following in ("it", "makes", "uses", "can") or re.fullmatch(NUMBER, following)):
            alternatives.append([])
        else:
            alternatives[-1].append(token)
    return alternatives


def _without(way: Way, given_up: list[str]) -> Way:
    kept = list(way)
    for name in given_up:
        kept.remove(name)
    return tuple(kept)


def _stem(word: str) -> str:
    return word[:-3] + "f" if word.endswith("ves") else word.removesuffix("s").removesuffix("e")


def _stems(name: str) -> Way:
    return tuple(_stem(word) for word in _TOKEN.findall(name.lower()))
