"""Can a level be believed? Its interval, and simulated learners who practise for weeks."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from grader.evaluation.card.accuracy import levels_after
from grader.evaluation.card.bench import Bench, share_of
from grader.evaluation.metrics import rmse
from grader.evaluation.sheets import Sheet, figure
from grader.pooling import Evidence, LevelCalibration
from grader.standing import Standing

_ANSWER_COUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 20)
_A_DAY = 5
_DAYS_A_WEEK = 5
_WEEKS = 6
_GAIN = 0.5
_FEWEST_TO_RESAMPLE = 12


def sheets(bench: Bench) -> Iterator[Sheet]:
    rows = []
    for count in _ANSWER_COUNTS:
        grades, levels = levels_after(bench, count)
        held = (level.low <= grade <= level.high for level, grade in zip(levels, grades, strict=True))
        error = rmse(grades, np.array([level.score for level in levels]))
        width = float(np.mean([level.high - level.low for level in levels]))
        rows.append((str(count), figure(error), figure(width), share_of(held, list(bench.evidence))))
    needed = f"The conversation names a level after {bench.grader.calibration.answers_needed} graded answers."
    yield Sheet("The 80% interval", ("first answers", "level: RMSE", "mean width", "holds the grade"), rows, needed)
    yield _simulation(bench)


def _simulation(bench: Bench) -> Sheet:
    calibration, rng = bench.grader.calibration, random.Random(0)
    speakers = [evidence for _, evidence in bench.evidence.values() if len(evidence) >= _FEWEST_TO_RESAMPLE]
    days = _DAYS_A_WEEK * _WEEKS
    flips, drifts, waits, repeats = [], [], [], []
    for evidence in speakers:
        steady = list(_practise(Standing(), _days(evidence, days, rng), calibration))
        told = [standing for standing in steady if standing.level]
        flips += [today.band != tomorrow.band for today, tomorrow in pairwise(told)]
        drifts.append(_score(told[-1]) - _score(told[0]))
        again = _practise(steady[-1], [[max(steady[-1].evidence)] * _A_DAY] * days, calibration)
        repeats.append(_score(list(again)[-1]) - _score(steady[-1]))
        if steady[-1].name and not steady[-1].name.endswith("above"):
            better = [_improved(answer, calibration) for answer in evidence]
            later = _practise(steady[-1], _days(better, 2 * days, rng), calibration)
            risen = (day for day, now in enumerate(later, 1) if (now.band or 0) > (steady[-1].band or 0))
            waits.append(next(risen, np.inf) / _DAYS_A_WEEK)
    rows = [
        ("a steady learner's told level changes, per day of practice", figure(float(np.mean(flips)), percent=True)),
        (f"mean change in level from the first told to week {_WEEKS}", figure(float(np.mean(drifts)))),
        (
            f"largest change from saying one's best answer again for {_WEEKS} weeks",
            figure(float(np.abs(repeats).max())),
        ),
        ("a gain of half a level is told within 2 weeks", figure(float(np.mean(np.array(waits) <= 2)), percent=True)),
        ("a gain of half a level is told within 4 weeks", figure(float(np.mean(np.array(waits) <= 4)), percent=True)),
    ]
    note = (
        f"{len(speakers)} simulated learners each give {_A_DAY} answers a day, {_DAYS_A_WEEK} days a week, "
        "with scores drawn from one real speaker's."
    )
    return Sheet("Simulated practice", ("measure", "value"), rows, note)


def _improved(answer: Evidence, calibration: LevelCalibration) -> Evidence:
    level = calibration.level_of(answer.score, answer.words) + _GAIN
    return answer._replace(score=calibration.score_at(level, answer.words))


def _days(evidence: Sequence[Evidence], count: int, rng: random.Random) -> Iterator[list[Evidence]]:
    """New answers that score as the speaker's own did."""
    for _ in range(count):
        drawn = rng.choices(evidence, k=_A_DAY)
        yield [answer._replace(sketch=rng.randbytes(len(answer.sketch) // 2).hex()) for answer in drawn]


def _practise(standing: Standing, days: Iterable[list[Evidence]], calibration: LevelCalibration) -> Iterator[Standing]:
    for day in days:
        for answer in day:
            standing = standing.after(answer, calibration)
        yield standing


def _score(standing: Standing) -> float:
    return standing.level.score if standing.level else np.nan
