"""Damaged copies of each kind of input give a result or an OddsmithError, and nothing else."""

import re

import fuzz
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsmith import OddsmithError


@st.composite
def damaged(draw, samples, words):
    pieces = re.findall(r"\w+|\s+|.", draw(st.sampled_from(samples)))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(pieces)))
        pieces[start : start + draw(st.integers(0, 2))] = draw(
            st.lists(st.sampled_from(words) | st.text(max_size=2), max_size=2)
        )
    return "".join(pieces)


@pytest.mark.parametrize("target", fuzz.TARGETS.values(), ids=fuzz.TARGETS)
def test_damaged_input(target):
    messages = []

    @given(damaged(fuzz.samples(target), fuzz.words(target)))
    def attempt(text):
        try:
            target(text)
            messages.append(None)
        except OddsmithError as error:
            messages.append(str(error))

    attempt()
    assert None in messages
    assert any(messages)
    assert "" not in messages
