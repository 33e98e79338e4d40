"""Large models learn the grades and corrections, and then label much more text for the small one."""

import hashlib
import math
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from grader.models.layout import Labels
from grader.models.pieces import WINDOW_WORDS
from grader.progress import progress_bar
from grader.training.job import Job
from grader.training.recipe.disguises import Disguises
from grader.training.recipe.encoders import teacher_encoder
from grader.training.recipe.lessons import Course, Deck, Lessons, sometimes
from grader.training.recipe.material import Material
from grader.training.recipe.mistakes import MistakeMaker
from grader.training.recipe.objective import Weights, scores_from
from grader.training.recipe.passage import UNGRADED, Passage, joined
from grader.training.recipe.pupil import Pupil

_WEIGHTS = Weights(score=1.0, edits=4.0, tags=0.05, stumbles=0.3)
_LEARNING_RATE = 6e-5
_GRADED_IN_A_BATCH = 20
_PASSES = 2
_CANDIDATES = 4
_SHORTEST = 6
# Made-up mistakes teach what mistakes look like. Real ones come last, to teach how likely each is.
_MADE_UP_UNTIL = 0.6


def correction_courses(material: Material, *, made_up: int, real: int, marked: int) -> list[Course]:
    """Courses that teach the edit heads without a teacher, with at most this many of each kind of passage."""
    early, late = (0, _MADE_UP_UNTIL), (_MADE_UP_UNTIL, 1)
    courses = [Course(Deck(material.marked), marked, during=late)]
    if not material.corrected:
        return courses
    corrupt = MistakeMaker(material.corrected, material.labels.tags, material.inflections).corrupt
    corrected, correct = Deck(material.corrected), Deck(_nearly_correct(material))

    def corrupted(passage: Passage, rng: random.Random) -> Passage:
        return replace(corrupt(passage, rng), grade=UNGRADED)

    return [
        Course(correct, made_up, corrupted, early),
        Course(corrected, math.ceil(real / 4), during=early),
        Course(correct, made_up // 2, corrupted, late),
        Course(corrected, real, during=late),
        *courses,
    ]


def taught_passages(job: Job, material: Material, disguises: Disguises) -> list[Passage]:
    """The answers and many variations on them, each labelled by one of the teachers.

    Labelling is slow, and a small network that studies many teachers' labels learns their mean all the same.
    """
    passages, count = transfer_set(material, seed=job.options.seed), len(job.options.teachers)
    taught = []
    for index in range(count):
        own = passages[index::count]
        found = opinion(job, material, disguises, own, index)
        edges = np.cumsum([len(passage.words) for passage in own])[:-1]
        edits, shares = np.split(found["edits"], edges), np.split(found["shares"] / np.float16(255), edges)
        taught += [
            replace(passage, grade=(score, score), edits=own_edits, shares=own_shares)
            for passage, score, own_edits, own_shares in zip(own, found["scores"].tolist(), edits, shares, strict=True)
        ]
    random.Random(job.options.seed).shuffle(taught)
    return taught


def transfer_set(material: Material, *, seed: int) -> list[Passage]:
    """Cuts and splices are new to the teachers, so their labels show what the teachers learned, not what they saw."""
    rng = random.Random(seed)
    graded, by_grade = material.graded, sorted(material.graded, key=lambda passage: (passage.grade, rng.random()))

    def cut(passage: Passage) -> Passage:
        size = rng.randint(min(_SHORTEST, len(passage.words)), len(passage.words))
        start = rng.randint(0, len(passage.words) - size)
        return passage.part(start, start + size)

    def splice(index: int) -> Passage:
        reach = len(graded) // rng.choice((10, 10, 10, 1))
        near = by_grade[max(index - reach, 0) : index + reach + 1]
        return joined([cut(by_grade[index]), *map(cut, rng.choices(near, k=rng.choice((1, 1, 1, 2))))])

    passages = [*graded, *material.corrected, *material.marked, *material.fluent, *map(splice, range(len(graded)))]
    passages += map(cut, (*graded, *material.amended))
    if material.corrected:
        corrupt = MistakeMaker(material.corrected, material.labels.tags, material.inflections).corrupt
        passages += [corrupt(cut(passage), rng) for passage in (*graded, *material.fluent, *material.amended)]
    rng.shuffle(passages)
    return [passage.part(0, WINDOW_WORDS) for passage in passages]


def opinion(
    job: Job, material: Material, disguises: Disguises, passages: Sequence[Passage], index: int
) -> dict[str, NDArray[Any]]:
    """One teacher's labels. They are kept among the checkpoints, so a resumed run does not train it again."""
    path = _opinion_file(job, index)
    if not path.exists():
        labelled = _label(train_teacher(job, material, disguises, index), passages)
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez_compressed(path.with_suffix(".partial.npz"), allow_pickle=False, **labelled)
        path.with_suffix(".partial.npz").replace(path)
    return dict(np.load(path))


def train_teacher(job: Job, material: Material, disguises: Disguises, index: int) -> Pupil:
    seed = job.options.seed + index + 1
    torch.manual_seed(seed)
    teacher = Pupil.around(*teacher_encoder(job.options.teachers[index]), job, material)
    graded = Course(Deck(material.graded), _GRADED_IN_A_BATCH, sometimes(disguises.tidied, 0.25))
    lessons = Lessons(
        pieces=teacher.pieces,
        courses=[graded, *correction_courses(material, made_up=5, real=6, marked=8)],
        steps_per_epoch=max(round(_PASSES * len(material.graded) / _GRADED_IN_A_BATCH), 1),
        epochs=1,
        seed=seed,
    )
    teacher.study(lessons, _WEIGHTS, learning_rate=_LEARNING_RATE, name=f"teacher {index + 1}")
    return teacher


def _label(teacher: Pupil, passages: Sequence[Passage]) -> dict[str, NDArray[Any]]:
    edges = np.cumsum([0, *(len(passage.words) for passage in passages)])
    scores = np.zeros(len(passages), dtype=np.float32)
    labelled = np.zeros((2, edges[-1], 2, _CANDIDATES), dtype=np.uint8)
    with progress_bar("Labelling words", total=int(edges[-1])) as advance:
        for indices, answers, words in teacher.read([passage.words for passage in passages]):
            scores[indices] = scores_from(answers, teacher.job.scale).cpu()
            likeliest = _likeliest_edits(words, teacher.material.labels)
            for row, index in enumerate(indices):
                labelled[:, edges[index] : edges[index + 1]] = likeliest[:, row, : len(passages[index].words)]
                advance(len(passages[index].words))
    return {"scores": scores, "edits": labelled[0], "shares": labelled[1]}


def _likeliest_edits(words: Tensor, labels: Labels) -> NDArray[np.uint8]:
    """Each word's best few edits, stacked on their probabilities in 255ths."""
    heads = (labels.columns.insertions, labels.columns.changes)
    best = [words[..., head].softmax(-1).topk(_CANDIDATES) for head in heads]
    shares = (torch.stack([found.values for found in best], 2) * 255).round()
    edits = torch.stack([found.indices for found in best], 2) * (shares > 0)
    return torch.stack([edits, shares]).byte().cpu().numpy()


def _opinion_file(job: Job, index: int) -> Path:
    return job.checkpoints / f"opinion-{index + 1}-{hashlib.sha256(job.run.encode()).hexdigest()[:12]}.npz"


def _nearly_correct(material: Material) -> list[Passage]:
    """Fluent text and the best speakers' answers. The very best come twice, as they are most like what is served."""
    cuts = np.quantile([passage.grade[0] for passage in material.graded], (0.75, 0.87))
    return [*material.fluent, *(passage for cut in cuts for passage in material.graded if passage.grade[0] >= cut)]
