import random

import pytest

from grader import cefr
from grader.pooling import Evidence, LengthEffect, LevelCalibration, distinct, pool
from grader.similarity import recites, sketch
from grader.standing import WINDOW, Standing
from tests.grader.spoken_samples import ADVANCED, MIDDLE

CALIBRATION = LevelCalibration(
    slope=1.25, intercept=-0.6, floor=0.1, noise=0.15, widening=0.2, centre=2.4, lowest=0, highest=6, answers_needed=5
)
BY_LENGTH = CALIBRATION.model_copy(update={"length": LengthEffect(drift=-0.5, spread=0.27)})
RANDOM = random.Random(0)


def answer(score, words=40):
    return Evidence(score, words, RANDOM.randbytes(48).hex())


def after(scores, standing=None):
    standing = standing or Standing()
    for score in scores:
        standing = standing.after(answer(score), CALIBRATION)
    return standing


def test_more_answers_narrow_the_interval_and_leave_the_level():
    few, many = (pool([answer(3.2)] * count, CALIBRATION) for count in (3, 50))
    assert few.score == many.score == pytest.approx(3.4)
    assert few.low < many.low < many.score < many.high < few.high


def test_a_short_answer_counts_for_less():
    assert pool([answer(4, words=6), answer(2, words=80)], CALIBRATION).score < pool([answer(3)], CALIBRATION).score


@pytest.mark.parametrize("words", [1, 15, 40, 5000])
def test_a_known_grade_pools_to_itself_at_any_length(words):
    assert pool([answer(BY_LENGTH.score_at(3.5, words), words)], BY_LENGTH).score == pytest.approx(3.5)


def test_an_answer_told_again_with_small_changes_counts_once():
    texts = [MIDDLE, MIDDLE.upper(), MIDDLE.replace("brothers", "sisters") + " yes", ADVANCED]
    assert [e.score for e in distinct(Evidence(n, 40, sketch(text)) for n, text in enumerate(texts))] == [0, 3]


def test_a_recital_is_noticed_inside_a_longer_answer():
    assert recites(f"well {ADVANCED} and {MIDDLE}", MIDDLE)
    assert not recites("last summer I went to the mountains and it rained all day", MIDDLE)


def test_a_mapped_calibration_pools_mapped_scores_to_the_mapped_level():
    own = pool([answer(2, words=12), answer(3, words=90)], BY_LENGTH)
    mapped = pool([answer(2 * 0.5 + 1, words=12), answer(3 * 0.5 + 1, words=90)], BY_LENGTH.mapped(0.5, 1))
    expected = [value * 0.5 + 1 for value in (own.low, own.score, own.high)]
    assert [mapped.low, mapped.score, mapped.high] == pytest.approx(expected, abs=0.002)


def test_no_level_is_named_before_there_is_enough_evidence():
    assert after([2.1] * 4).name is None
    assert after([2.1] * 5).name == "A2"


def test_a_repeated_answer_leaves_the_standing_alone():
    standing = after([2.1] * 4)
    assert standing.after(standing.evidence[0]._replace(score=5), CALIBRATION) == standing


def test_the_told_level_holds_at_the_edge_of_a_band_and_follows_a_real_gain():
    edge = after([2.3] * 30, after([2.2] * 5))
    assert edge.level.score > 2.25
    assert edge.name == "A2"
    improved = after([2.9] * 100, edge)
    assert (improved.name, len(improved.evidence)) == ("B1", WINDOW)


def test_names_claim_nothing_outside_the_validated_range():
    assert [cefr.cautious_name(score) for score in (0.2, 2.61, 5.5)] == ["A1 or below", "A2+", "B2 or above"]
