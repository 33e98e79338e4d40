"""Pool the noisy scores of single answers into a level with an 80% interval."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from grader import cefr
from grader.similarity import SeenAnswers

# An answer of this many words weighs half as much as an endless one.
_HALF_WEIGHT_WORDS = 40
_USUAL_WORDS = 40
_LENGTHS_MEASURED = (10, 160)


class Evidence(NamedTuple):
    """What pooling needs of one graded answer."""

    score: float
    words: int
    sketch: str


class LengthEffect(BaseModel, frozen=True):
    """How an answer's length moves one learner's scores. A short answer shows little, so it scores nearer the middle.

    A learner who scores `usual` at the usual length scores `usual + relative_length * (drift + spread * usual)`.
    """

    drift: float = 0.0
    spread: float = 0.0

    def added(self, usual: float, words: int) -> float:
        return usual + relative_length(words) * (self.drift + self.spread * usual)

    def removed(self, score: float, words: int) -> float:
        length = relative_length(words)
        return (score - length * self.drift) / (1 + length * self.spread)


class LevelCalibration(BaseModel, frozen=True):
    """Fitted on dev speakers.

    Scores lean towards the middle, so a line stretches their weighted mean. It is the same line for any number of
    answers: one that relaxed with the evidence would raise a strong learner's level for practising more.
    The interval's half-width is `sqrt(floor + noise / weight) * (1 + widening * (level - centre))`.
    """

    slope: float
    intercept: float
    floor: float
    noise: float
    widening: float
    centre: float
    lowest: float
    highest: float
    answers_needed: int
    length: LengthEffect = LengthEffect()

    def level_of(self, score: float, words: int) -> float:
        """What one answer says of the level, however noisily."""
        return self.intercept + self.slope * self.length.removed(score, words)

    def score_at(self, level: float, words: int) -> float:
        """The inverse of `level_of`."""
        return self.length.added((level - self.intercept) / self.slope, words)

    def mapped(self, slope: float, intercept: float) -> "LevelCalibration":
        """The calibration for scores that a line has mapped to the CEFR scale."""
        ends = sorted(min(max(intercept + slope * end, 0.0), cefr.TOP) for end in (self.lowest, self.highest))
        return LevelCalibration(
            slope=self.slope,
            intercept=slope * self.intercept + intercept * (1 - self.slope),
            floor=self.floor * slope**2,
            noise=self.noise * slope**2,
            widening=self.widening / slope,
            centre=intercept + slope * self.centre,
            lowest=ends[0],
            highest=ends[1],
            answers_needed=self.answers_needed,
            length=LengthEffect(
                drift=slope * self.length.drift - intercept * self.length.spread, spread=self.length.spread
            ),
        )


class Level(BaseModel, frozen=True):
    score: float
    low: float
    high: float
    answers: int
    words: int


def weight(words: int) -> float:
    return words / (words + _HALF_WEIGHT_WORDS)


def relative_length(words: int) -> float:
    shortest, longest = _LENGTHS_MEASURED
    return math.log(min(max(words, shortest), longest) / _USUAL_WORDS)


def distinct(evidence: Iterable[Evidence]) -> list[Evidence]:
    """Only the first telling of an answer counts."""
    seen = SeenAnswers()
    return [answer for answer in evidence if seen.add_if_new(answer.sketch)]


def weighted_mean(
    evidence: Sequence[Evidence], length: LengthEffect, *, half_life: float = math.inf
) -> tuple[float, float]:
    """The mean score at the usual length, oldest answer first, and the undecayed weight that would be as precise."""
    total = scored = spread = 0.0
    for age, answer in enumerate(reversed(evidence)):
        decay = 0.5 ** (age / half_life)
        share = weight(answer.words) * decay
        total += share
        scored += share * length.removed(answer.score, answer.words)
        spread += share * decay
    return scored / total, total**2 / spread


def pool(evidence: Sequence[Evidence], calibration: LevelCalibration, *, half_life: float = math.inf) -> Level:
    """The level that at least one distinct answer supports. `half_life` is counted in answers."""

    def on_scale(score: float) -> float:
        return round(min(max(score, calibration.lowest), calibration.highest), 3)

    mean, precision = weighted_mean(evidence, calibration.length, half_life=half_life)
    score = on_scale(calibration.intercept + calibration.slope * mean)
    widening = max(1 + calibration.widening * (score - calibration.centre), 0.5)
    half_width = math.sqrt(calibration.floor + calibration.noise / precision) * widening
    return Level(
        score=score,
        low=on_scale(score - half_width),
        high=on_scale(score + half_width),
        answers=len(evidence),
        words=sum(answer.words for answer in evidence),
    )
