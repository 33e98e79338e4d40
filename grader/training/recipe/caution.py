"""Learn how far an edit can be trusted, and where to fall silent."""

import random
import sys
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from sklearn.linear_model import LogisticRegression

from grader.corrections import Candidate, Caution, Corrector
from grader.normalise import Transcript, normalise, without_repeats
from grader.reading import Reader
from grader.training.corrections import read_corrections
from grader.training.job import Job
from grader.training.mishearing import Mishearer
from grader.training.recipe.material import Material

# The first correction must be the annotator's this often on dev. Fewer corrections would be hardly surer.
# Fluent speakers may be corrected only this often.
_PRECISION = 0.73
_NATIVES_CORRECTED = 0.02
_MISHEARD_NATIVES_CORRECTED = 0.06
_ERROR_RATE = 0.1
_FEWEST_RIGHT = 20
_FLUENT_WEIGHT = 0.1
_SOUNDEST_PHRASE = 0.6
_NEVER = 100.0

Judged = list[tuple[Candidate, bool]]


def fit_caution(job: Job, material: Material, reader: Reader, corrector: Corrector) -> Caution:
    def judged(transcript: Transcript, right: Iterable[tuple[int, int, str | None]] = ()) -> Judged:
        marked, sources = set(right), transcript.sources
        return [
            (
                found,
                (sources[found.position], sources[found.position] + (not found.inserts), found.suggestion) in marked,
            )
            for found in corrector.candidates(transcript, reader.read([transcript.words])[0])
        ]

    assert job.options.corrections_dev
    learners = [
        judged(normalise(answer.text), ((edit.start, edit.end, edit.suggestion) for edit in answer.edits))
        for answer in read_corrections(job.options.corrections_dev)
    ]
    fluent = [transcript for answer in job.natives if (transcript := normalise(answer.text)).words]
    mishearer, rng = Mishearer(passage.words for passage in material.graded), random.Random(job.options.seed)
    heard = (mishearer.mishear(transcript.words, _ERROR_RATE, rng) for transcript in fluent)
    natives = [judged(transcript) for transcript in fluent]
    misheard = [judged(without_repeats(Transcript(tuple(words), tuple(range(len(words)))))) for words in heard]

    marked = list(chain.from_iterable(learners))
    if not _FEWEST_RIGHT <= sum(right for _, right in marked) < len(marked):
        print("Warning: the model finds too few of the dev corrections, so it will offer none.", file=sys.stderr)
        return Caution(weights=(), least_trust=0, soundest_phrase=_SOUNDEST_PHRASE)
    caution = _regress(marked, list(chain(*natives, *misheard)))
    least_trust = max(
        _least_trust_for_precision(_firsts(learners, caution)),
        _least_trust_for_silence(natives, caution, _NATIVES_CORRECTED),
        _least_trust_for_silence(misheard, caution, _MISHEARD_NATIVES_CORRECTED),
    )
    return caution.model_copy(update={"least_trust": least_trust})


def _regress(learners: Judged, fluent: Judged) -> Caution:
    pairs = [*learners, *fluent]
    regression = LogisticRegression(C=10, fit_intercept=False, max_iter=1000)
    weights = [1.0] * len(learners) + [_FLUENT_WEIGHT] * len(fluent)
    regression.fit([candidate.evidence for candidate, _ in pairs], [right for _, right in pairs], weights)
    return Caution(weights=regression.coef_[0].tolist(), least_trust=0, soundest_phrase=_SOUNDEST_PHRASE)


def _firsts(answers: Sequence[Judged], caution: Caution) -> list[tuple[float, bool]]:
    """Each answer's most trusted edit and whether it is right, the most trusted first."""
    firsts = (max((caution.trust(found), right) for found, right in answer) for answer in answers if answer)
    return sorted(firsts, reverse=True)


def _least_trust_for_precision(firsts: Sequence[tuple[float, bool]]) -> float:
    precision = np.cumsum([right for _, right in firsts]) / np.arange(1, len(firsts) + 1)
    good_enough = np.flatnonzero(precision >= _PRECISION)
    return firsts[good_enough[-1]][0] if len(good_enough) else _NEVER


def _least_trust_for_silence(answers: Sequence[Judged], caution: Caution, share: float) -> float:
    firsts, allowed = _firsts(answers, caution), int(share * len(answers))
    return firsts[allowed][0] if allowed < len(firsts) else -_NEVER
