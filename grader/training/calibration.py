"""Fit the pooling of scores into levels, on speakers that the model did not train on."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.optimize import nnls

from grader.evaluation.metrics import pearson
from grader.models.saved import Scale
from grader.normalise import spoken
from grader.pooling import Evidence, LengthEffect, LevelCalibration, relative_length, weighted_mean

COVERAGE = 0.8

_SAMPLE_SIZES = (1, 3, 5, 10, 20, 40)
_DRAWS = 20
_FEWEST_SPEAKERS = 10
_MOST_ANSWERS_NEEDED = 12
# With fewer or more even answers, or scores that hardly follow the grades, a length effect would be mostly noise.
_ANSWERS_FOR_A_LENGTH_EFFECT = 500
_LEAST_VARIED_LENGTHS = 0.3
_LEAST_AGREEMENT = 0.3
_MOST_SPREAD = 0.35  # at which the shortest answers' scores are stretched twofold
# A level is worth saying once its error is within this factor of the error after twenty answers.
_NEARLY_SETTLED = 1.15


def calibrate_levels(
    speakers: Iterable[str], texts: Iterable[str], scores: Iterable[float], grades: Iterable[float], *, scale: Scale
) -> LevelCalibration:
    """`scores` are the model's and `grades` are the true ones, one of each for every answer."""
    evidence: dict[str, list[Evidence]] = defaultdict(list)
    marks: dict[str, list[float]] = defaultdict(list)
    for speaker, text, score, grade in zip(speakers, texts, scores, grades, strict=True):
        evidence[speaker].append(Evidence(float(score), max(spoken(text).count, 1), ""))
        marks[speaker].append(grade)
    levels = {speaker: float(np.mean(marks[speaker])) for speaker in marks}
    length = _length_effect(evidence, levels)
    mean, precision, size, truth = _samples(evidence, levels, length).T

    # Levels are told after several answers, so that is where the line should be right.
    told = size >= min(5, np.median(size))
    fits = len(evidence) >= _FEWEST_SPEAKERS and np.ptp(mean[told]) > 0
    slope, intercept = np.polyfit(mean[told], truth[told], 1) if fits else (1.0, 0.0)
    level = intercept + slope * mean
    error = np.abs(level - truth)

    centre = float(level.mean())
    growth, typical = np.polyfit(level - centre, error, 1) if fits else (0.0, 1.0)
    widening = growth / max(typical, 1e-9)
    evened = error / np.maximum(1 + widening * (level - centre), 0.5)
    by_size = [size == count for count in np.unique(size)]
    (floor, noise), _ = nnls(
        np.array([[1, 1 / precision[rows].mean()] for rows in by_size]) * _shares(by_size)[:, None],
        np.array([np.quantile(evened[rows], COVERAGE) ** 2 for rows in by_size]) * _shares(by_size),
    )
    return LevelCalibration(
        slope=slope,
        intercept=intercept,
        floor=floor,
        noise=noise,
        widening=widening,
        centre=centre,
        lowest=scale.low,
        highest=scale.high,
        answers_needed=_answers_needed(floor, noise / float(np.mean(precision / size))),
        length=length,
    )


def _length_effect(evidence: Mapping[str, Sequence[Evidence]], grades: Mapping[str, float]) -> LengthEffect:
    """Regress scores on the true grade, the length and their product."""
    rows = [(answer.score, grades[who], relative_length(answer.words)) for who in evidence for answer in evidence[who]]
    score, grade, length = np.array(rows).T
    enough = len(rows) >= _ANSWERS_FOR_A_LENGTH_EFFECT and length.std() >= _LEAST_VARIED_LENGTHS
    if not (enough and pearson(grade, score) >= _LEAST_AGREEMENT):
        return LengthEffect()
    terms = np.column_stack([np.ones(len(rows)), grade, length, length * grade])
    start, per_grade, _, per_both = np.linalg.lstsq(terms, score)[0]
    spread = float(np.clip(per_both / per_grade, 0, _MOST_SPREAD))
    usual = start + per_grade * grade
    return LengthEffect(drift=length @ (score - usual * (1 + spread * length)) / (length @ length), spread=spread)


def _samples(
    evidence: Mapping[str, Sequence[Evidence]], grades: Mapping[str, float], length: LengthEffect
) -> np.ndarray:
    """Rows of mean score, precision, number of answers and true grade, for random sets of each speaker's answers."""
    rng = random.Random(0)
    draws = max(1, min(_DRAWS, 4000 // len(evidence)))
    sizes = ((speaker, min(size, len(evidence[speaker]))) for speaker in evidence for size in _SAMPLE_SIZES * draws)
    return np.array(
        [(*weighted_mean(rng.sample(evidence[who], size), length), size, grades[who]) for who, size in sizes]
    )


def _shares(groups: Sequence[np.ndarray]) -> np.ndarray:
    return np.sqrt([rows.sum() for rows in groups])


def _answers_needed(floor: float, noise_of_one: float) -> int:
    enough = _NEARLY_SETTLED**2 * (floor + noise_of_one / 20)
    return next((n for n in range(3, _MOST_ANSWERS_NEEDED) if floor + noise_of_one / n <= enough), _MOST_ANSWERS_NEEDED)
