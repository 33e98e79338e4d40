"""A learner's level and its history, folded from attempts one at a time, so that its size is bounded."""

from datetime import datetime, timedelta
from typing import NamedTuple

from pydantic import BaseModel

from grader.pooling import Evidence, LevelCalibration
from grader.similarity import sketch
from grader.standing import Standing
from skill.store.records import Attempt, Record

_DAYS_KEPT = 60
_TREND_PERIOD = timedelta(days=28)
_SHORTEST_TREND = timedelta(days=6)


class Point(NamedTuple):
    at: datetime
    score: float
    low: float
    high: float


class Track(BaseModel, frozen=True):
    """The level from spoken answers, or from typed ones. The history holds the last level of each day of practice."""

    standing: Standing = Standing()
    history: tuple[Point, ...] = ()
    band_before: float | None = None

    @property
    def trend(self) -> float | None:
        """The change in level over the last four weeks of practice, or None when they span under a week."""
        if not self.history:
            return None
        last = self.history[-1]
        first = next(point for point in self.history if last.at - point.at <= _TREND_PERIOD)
        return last.score - first.score if last.at - first.at >= _SHORTEST_TREND else None

    def after(self, answer: Evidence, at: datetime, calibration: LevelCalibration) -> "Track":
        standing = self.standing.after(answer, calibration)
        if standing is self.standing:
            return self
        history = self._history_with(standing, at)
        return self.model_copy(update={"standing": standing, "history": history, "band_before": self.standing.band})

    def without(self, answer: Evidence, calibration: LevelCalibration) -> "Track":
        rest = tuple(kept for kept in self.standing.evidence if kept.sketch != answer.sketch)
        if len(rest) == len(self.standing.evidence):
            return self
        if not rest:
            return Track()
        standing = Standing(evidence=rest[:-1], band=self.band_before).after(rest[-1], calibration)
        history = self._history_with(standing, self.history[-1].at) if self.history else ()
        return Track(standing=standing, history=history, band_before=standing.band)

    def _history_with(self, standing: Standing, at: datetime) -> tuple[Point, ...]:
        if (level := standing.level) is None:
            return ()
        earlier = self.history[:-1] if self.history and self.history[-1].at.date() == at.date() else self.history
        return (*earlier, Point(at, level.score, level.low, level.high))[-_DAYS_KEPT:]


class Progress(Record):
    """Holds one model's scores, with that model's calibration, so that a teacher's change needs no grader.

    It is replaced, never changed in place.
    """

    model: str = ""
    calibration: LevelCalibration | None = None
    spoken: Track = Track()
    typed: Track = Track()
    behind: bool = False  # some attempts are not in it, until they have been regraded

    @property
    def is_typed(self) -> bool:
        """Whether the level to tell is the typed one. Once there is a spoken level, it never is."""
        spoken, typed = self.spoken.standing, self.typed.standing
        return spoken.level is None and len(typed.evidence) > len(spoken.evidence)

    @property
    def track(self) -> Track:
        return self.typed if self.is_typed else self.spoken

    def needs_regrading(self, model: str) -> bool:
        return self.behind or self.model not in ("", model)

    def after(self, attempt: Attempt) -> "Progress":
        """The same object when the attempt is no evidence, or repeats a recent answer."""
        if attempt.model != self.model or self.calibration is None:
            return self.model_copy(update={"behind": True})
        if not attempt.is_evidence:
            return self
        answer = _evidence(attempt, self.calibration)
        return self._with(attempt, self._track_of(attempt).after(answer, attempt.at, self.calibration))

    def without(self, attempt: Attempt) -> "Progress":
        """Takes back a recent attempt without reading the others."""
        if self.calibration is None or not attempt.is_evidence:
            return self
        answer = _evidence(attempt, self.calibration)
        return self._with(attempt, self._track_of(attempt).without(answer, self.calibration))

    def _track_of(self, attempt: Attempt) -> Track:
        return self.typed if attempt.typed else self.spoken

    def _with(self, attempt: Attempt, track: Track) -> "Progress":
        if track is self._track_of(attempt):
            return self
        return self.model_copy(update={"typed" if attempt.typed else "spoken": track})


class Regrading(Record):
    """The progress that a new model has built so far. It replaces the old one when it has reached the last attempt."""

    progress: Progress
    reached: int = 0


def _evidence(attempt: Attempt, calibration: LevelCalibration) -> Evidence:
    score = attempt.assessment.score or 0.0
    if attempt.teacher_grade is not None:
        # Pooling stretches the model's scores, but a teacher's grade is on the true scale already.
        score = calibration.score_at(attempt.teacher_grade, attempt.assessment.words)
    return Evidence(score, attempt.assessment.words, sketch(attempt.text))
