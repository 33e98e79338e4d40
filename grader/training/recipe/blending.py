"""Fit the n-gram score, and its blend with the network's."""

import math
import random
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from grader.blend import Blend
from grader.evaluation.metrics import Floats, pearson
from grader.ngrams import BUCKETS, ngrams
from grader.normalise import FILLED_PAUSE, normalise
from grader.training.job import Job
from grader.training.recipe.disguises import Disguises
from grader.training.recipe.passage import Passage

_RIDGE = 1.2
_FEWEST_ANSWERS = 3  # that must have an n-gram
# Disguised copies weigh this much together, and keep the score as steady as the network's.
_DISGUISED_WEIGHT = 1.0
_LENGTH_SCALE = 0.3
# Each keeps a share: the network is the more accurate, and word errors move the n-gram score less.
_NETWORK_SHARES = np.linspace(0.2, 0.85, 14)
# A recogniser's text is noisier than a transcript, so one answer's score leans a little further to the mean.
_SHRINKAGE = 0.9
_SLOPES = (0.5, 4.0)  # a model trained on few answers hugs the mean, and needs stretching


def fit_blend(job: Job, graded: Sequence[Passage], disguises: Disguises, network_scores: Sequence[float]) -> Blend:
    linear = _fit_linear([passage for passage in graded if passage.grade[1] < math.inf], disguises, job.options.seed)
    linear_scores = [linear.score(normalise(answer.text).words or (FILLED_PAUSE,), 0) for answer in job.dev]
    scores, grades = np.column_stack([network_scores, linear_scores]), np.array([answer.score for answer in job.dev])
    speakers = np.unique([answer.speaker for answer in job.dev], return_inverse=True)[1]

    def by_speaker(values: Floats) -> Floats:
        return np.bincount(speakers, values) / np.bincount(speakers)

    def unexplained(share: float) -> float:
        """Of single answers and of levels alike, since n-grams help the first more than the second."""
        blended = scores @ (share, 1 - share)
        pairs = ((grades, blended), (by_speaker(grades), by_speaker(blended)))
        return math.prod(1 - max(np.nan_to_num(pearson(*pair)), 0) ** 2 for pair in pairs)

    share = float(min(_NETWORK_SHARES, key=unexplained))
    blended = scores @ (share, 1 - share)
    best_slope = np.nan_to_num(pearson(grades, blended)) * grades.std() / (blended.std() or 1)
    slope = _SHRINKAGE * float(np.clip(best_slope, *_SLOPES))
    of_network, of_linear = slope * share, slope * (1 - share)
    return Blend(
        weights=(linear.weights * of_linear).astype(np.float32),
        per_log_word=linear.per_log_word * of_linear,
        of_network=of_network,
        intercept=linear.intercept * of_linear + grades.mean() - scores.mean(0) @ (of_network, of_linear),
    )


def _fit_linear(graded: Sequence[Passage], disguises: Disguises, seed: int) -> Blend:
    rng = random.Random(seed)
    worn = (disguises.tidied, disguises.recognised, disguises.padded)
    passages = [*graded, *(disguise(passage, rng) for disguise in worn for passage in graded)]
    rows = [ngrams(passage.words).different() for passage in passages]
    sizes = np.array([len(row) for row in rows])
    present = sparse.csr_matrix(
        (np.repeat(sizes**-0.5, sizes), np.concatenate(rows).astype(np.int64), np.cumsum([0, *sizes])),
        shape=(len(rows), BUCKETS),
    )
    kept = np.flatnonzero(present[: len(graded)].getnnz(axis=0) >= _FEWEST_ANSWERS)
    lengths = _LENGTH_SCALE * np.log([[len(passage.words)] for passage in passages])
    weights = np.where(np.arange(len(rows)) < len(graded), 1, _DISGUISED_WEIGHT / len(worn)) / (1 + _DISGUISED_WEIGHT)
    ridge = Ridge(_RIDGE, solver="sparse_cg")
    ridge.fit(sparse.hstack([present[:, kept], lengths], "csr"), [passage.grade[0] for passage in passages], weights)
    by_bucket = np.zeros(BUCKETS, dtype=np.float32)
    by_bucket[kept] = ridge.coef_[:-1]
    return Blend(by_bucket, ridge.coef_[-1] * _LENGTH_SCALE, 0, ridge.intercept_)
