import random
from itertools import pairwise

import pytest

from grader.training.mishearing import FluentMishearer, Mishearer

FLUENT = [text.split() for text in ("we walk to the bank", "we work at the beach", "they talk to my boss")]
SAID = "we walk to the bank".split() * 200


@pytest.mark.parametrize("kind", [Mishearer, FluentMishearer])
def test_words_are_lost_or_added_at_the_rate_asked_for(kind):
    heard = kind(FLUENT).mishear_traced(SAID, 0.2, random.Random(0))
    assert all(word == SAID[position] for word, position in heard if position is not None)
    assert 0.12 < sum(position is None for _, position in heard) / len(SAID) < 0.18


def test_a_fluent_error_follows_the_word_before_it():
    heard = FluentMishearer(FLUENT).mishear_traced(SAID, 0.2, random.Random(0))
    after_we = {word for (before, _), (word, position) in pairwise(heard) if before == "we" and position is None}
    assert after_we == {"walk", "work"}
