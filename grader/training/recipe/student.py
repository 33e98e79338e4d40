"""Train the small network that ships."""

import copy
import math
import random
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from grader.models.network import Encoder
from grader.models.saved import SHIPPED_MODEL
from grader.training.job import Job
from grader.training.recipe.disguises import Disguises
from grader.training.recipe.encoders import keep_layers, small_encoder
from grader.training.recipe.lessons import Course, Deck, Lessons
from grader.training.recipe.lexicon import dictionary
from grader.training.recipe.material import Material
from grader.training.recipe.objective import Weights
from grader.training.recipe.passage import Passage
from grader.training.recipe.pupil import Pupil
from grader.training.recipe.teaching import correction_courses, taught_passages


class Regime(NamedTuple):
    epochs: int
    batch_size: int
    learning_rate: float
    weights: Weights


# Grades are noisy and soon memorised. Teachers' labels bear faster study, and their small errors need more weight.
_FROM_GRADES = Regime(3, 16, 1e-4, Weights(score=1.0, consistency=0.8, drift=1.0))
_FROM_TEACHERS = Regime(3, 40, 2.5e-4, Weights(score=6.0, consistency=3.0, drift=3.0))
_MADE_UP_FOR_EACH = 3  # passages with mistakes, for each graded answer
_OTHER_HEADS = {"tags": 0.4, "edits": 10.0, "stumbles": 0.5, "coherence": 0.3, "meaning": 1.0}


def train_student(job: Job, material: Material) -> tuple[Pupil, Disguises]:
    """The trained network, and the disguises that it studied, which its n-gram partner studies too."""
    options = job.options
    encoder, pieces = small_encoder(options.encoder or str(SHIPPED_MODEL))
    original: Encoder | None = copy.deepcopy(encoder) if material.corrected else None
    if options.layers:
        keep_layers(encoder, options.layers)
    disguises = Disguises(material, dictionary(pieces))

    epochs, size, learning_rate, weights = _FROM_TEACHERS if options.teachers else _FROM_GRADES
    size = options.batch_size or size
    if options.teachers:
        passages = taught_passages(job, material, disguises)
        # A twin doubles a passage's cost, so only the first half get one.
        half, count = len(passages) // 2, math.ceil(size / 2)
        courses = [Course(Deck(passages[:half]), count), Course(Deck(passages[half:]), count)]
        _without_dropout(encoder)
    else:
        passages = [passage.with_stumbles_excused() for passage in material.graded]
        courses = [
            Course(Deck(passages), size),
            *correction_courses(material, made_up=_MADE_UP_FOR_EACH * size, real=size, marked=size),
        ]
    if material.corrected:
        courses += _screening_courses(material, disguises, courses[0].count)
    lessons = Lessons(
        pieces=pieces,
        courses=courses,
        twins=[disguises.tidied, disguises.misheard, disguises.recognised, disguises.elsewhere, disguises.padded],
        steps_per_epoch=math.ceil(len(passages) / size),
        epochs=options.epochs or epochs,
        seed=options.seed,
    )
    torch.manual_seed(options.seed)
    student = Pupil.around(encoder, encoder.shape.width, pieces, job, material)
    weights = replace(weights, **_OTHER_HEADS) if material.corrected else weights
    student.study(
        lessons, weights, learning_rate=options.learning_rate or learning_rate, name="grader", original=original
    )
    return student, disguises


def _without_dropout(network: nn.Module) -> None:
    """A student has too little room to memorise its teachers' labels, so dropout would only slow it."""
    for module in network.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0


def _screening_courses(material: Material, disguises: Disguises, size: int) -> list[Course]:
    # Nonsense that gets past screening should still score low.
    low_grade = (-math.inf, float(np.quantile([passage.grade[0] for passage in material.graded], 0.25)))

    def nonsense(passage: Passage, rng: random.Random) -> Passage:
        return replace(disguises.nonsense(passage, rng), grade=low_grade)

    return [
        Course(Deck([*material.graded, *material.fluent]), max(size // 4, 1), nonsense),
        Course(Deck(material.questions), max(size // 6, 1)),
    ]
