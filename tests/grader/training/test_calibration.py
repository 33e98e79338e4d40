import numpy as np
import pytest

from grader.models.saved import Scale
from grader.pooling import Evidence, pool
from grader.training.calibration import calibrate_levels


def speakers(seed):
    """True grades, and scores that lean to the middle, with an error for the speaker and one for each answer."""
    rng = np.random.default_rng(seed)
    grades = rng.normal(3, 0.7, 600)
    return grades, 3 + 0.6 * (grades - 3)[:, None] + rng.normal(0, 0.12, (600, 1)) + rng.normal(0, 0.3, (600, 20))


@pytest.mark.parametrize("count", [3, 20])
def test_the_interval_holds_four_in_five_new_speakers(count):
    grades, scores = speakers(0)
    names = np.repeat(np.arange(600).astype(str), 20)
    texts = ["word " * 40] * scores.size
    calibration = calibrate_levels(names, texts, scores.ravel(), np.repeat(grades, 20), scale=Scale(low=0, high=6))
    grades, scores = speakers(1)
    levels = [pool([Evidence(score, 40, "") for score in own[:count]], calibration) for own in scores]
    assert 0.75 <= np.mean([level.low <= g <= level.high for level, g in zip(levels, grades, strict=True)]) <= 0.85


@pytest.mark.parametrize("grade", [1.5, 4.0])
@pytest.mark.parametrize("words", [12, 120])
def test_the_length_of_a_learners_answers_does_not_bias_their_level(grade, words):
    def scored(grade, words):
        return 2 + (grade - 2) * (0.5 + 0.13 * np.log(words / 40))

    rng = np.random.default_rng(0)
    grades, lengths = np.repeat(rng.uniform(1, 4.5, 100), 20), rng.choice([10, 15, 25, 40, 70, 150], 2000)
    scores = scored(grades, lengths) + rng.normal(0, 0.1, 2000)
    texts = ["word " * length for length in lengths]
    calibration = calibrate_levels(grades.astype(str), texts, scores, grades, scale=Scale(low=0, high=6))
    assert pool([Evidence(scored(grade, words), words, "")] * 5, calibration).score == pytest.approx(grade, abs=0.08)
