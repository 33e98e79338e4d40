"""Fit all that an examiner needs around a trained network."""

import json
import math
from collections.abc import Sequence

import numpy as np

from grader.corrections import Corrector
from grader.examiner import (
    ENGLISH_FILE,
    INFLECTIONS_FILE,
    PRECEDENTS_FILE,
    RELEVANCE_FILE,
    SYNTAX_FILE,
    USAGE_FILE,
    Thresholds,
)
from grader.normalise import normalise
from grader.progress import progress_bar
from grader.reading import Reader, Reading
from grader.relevance import QUESTION_WORDS
from grader.screening import FEWEST_WORDS
from grader.tokens import tokens_from
from grader.training.corpus import Answer
from grader.training.job import Job
from grader.training.recipe.caution import fit_caution
from grader.training.recipe.lexicon import english_words
from grader.training.recipe.material import Material
from grader.training.recipe.precedent_fitting import fit_precedents
from grader.training.recipe.relevance_fitting import Exchange, fit_relevance
from grader.training.syntax_fitting import fit_syntax
from grader.usage import Usage

# The share of honest dev answers that each screen may refuse: of all, and of the weaker half.
_INCOHERENT_SHARES = (0.008, 0.012)
_OFF_TOPIC_SHARES = (0.012, 0.018)
# However clean the dev answers are, no threshold goes above even odds. Training sees ten real answers to one salad.
_EVEN_COHERENCE = math.log(10)
_ENOUGH_EXCHANGES = 5000
_ENOUGH_SET_ANSWERS = 1000
_CHUNK = 200


def equip(job: Job, material: Material, reader: Reader) -> Thresholds:
    (job.folder / ENGLISH_FILE).write_text("\n".join(english_words(material)), encoding="utf-8")
    (job.folder / INFLECTIONS_FILE).write_text(json.dumps(material.inflections, separators=(",", ":")), "utf-8")
    usage = Usage.of(passage.words for passage in (*material.graded, *material.fluent, *material.amended))
    usage.save(job.folder / USAGE_FILE)
    precedents = fit_precedents(material)
    precedents.save(job.folder / PRECEDENTS_FILE)
    corrector = Corrector(material.labels, material.inflections, usage, precedents)

    train, dev = _read(job.train, reader), _read(job.dev, reader)
    tags = [[token.tag for token in tokens_from(words, reading.labels)] for _, words, reading in train]
    fit_syntax(tags, [answer.score for answer, _, _ in train]).save(job.folder / SYNTAX_FILE)

    interviews = train[:: len(train) // _ENOUGH_EXCHANGES + 1]
    set_answers = _read(material.set_answers[:: len(material.set_answers) // _ENOUGH_SET_ANSWERS + 1], reader)
    relevance = fit_relevance(_exchanges(interviews, reader), _exchanges(set_answers, reader))
    relevance.save(job.folder / RELEVANCE_FILE)

    asked = _exchanges(dev, reader)
    odds = [relevance.log_odds(relevance.question(e.question, e.question_meaning), e.words, e.meaning) for e in asked]
    coherence = [reading.coherence for _, _, reading in dev]
    return Thresholds(
        least_coherence=_threshold(
            coherence, [answer.score for answer, _, _ in dev], _INCOHERENT_SHARES, _EVEN_COHERENCE
        ),
        least_relevance=_threshold(odds, [exchange.grade for exchange in asked], _OFF_TOPIC_SHARES, 0),
        caution=fit_caution(job, material, reader, corrector),
    )


def _read(answers: Sequence[Answer], reader: Reader) -> list[tuple[Answer, Sequence[str], Reading]]:
    said = [(answer, words) for answer in answers if len(words := normalise(answer.text).words) >= FEWEST_WORDS]
    readings: list[Reading] = []
    with progress_bar("Reading", total=len(said)) as advance:
        for start in range(0, len(said), _CHUNK):
            readings += reader.read([words for _, words in said[start : start + _CHUNK]])
            advance(min(_CHUNK, len(said) - start))
    return [(answer, words, reading) for (answer, words), reading in zip(said, readings, strict=True)]


def _exchanges(read: Sequence[tuple[Answer, Sequence[str], Reading]], reader: Reader) -> list[Exchange]:
    return [
        Exchange(question, reader.meanings([question])[0], words, reading.meaning, answer.score)
        for answer, words, reading in read
        if (question := normalise(answer.prompt or "").words[-QUESTION_WORDS:])
    ]


def _threshold(log_odds: Sequence[float], grades: Sequence[float], shares: tuple[float, float], even: float) -> float:
    if not log_odds:
        return even
    weaker = np.array(log_odds)[np.array(grades) <= np.median(grades)]
    return float(min(np.quantile(log_odds, shares[0]), np.quantile(weaker, shares[1]), even))
