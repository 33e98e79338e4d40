"""The steps around training that every kind of model shares."""

import hashlib
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import JsonValue

from grader.devices import resolve_device
from grader.errors import InputError
from grader.evaluation.metrics import pearson, rmse
from grader.models.saved import Kind, Manifest, checksum, read_manifest, write_manifest
from grader.training.calibration import calibrate_levels
from grader.training.corpus import Answer, learners, read_corpus, split_by_speaker
from grader.training.job import Job, Options, Trained
from grader.training.scales import fit_scale
from grader.training.workspace import model_in, workspace

_FEWEST_ANSWERS = 10
_EVERY_KIND = {"seed", "device", "tagger"}
_NEURAL = {"epochs", "learning_rate", "batch_size"}
_MULTITASK = {"speech", "objectives", "paper_summary"}
_RECIPE = {"encoder", "layers", "corrections", "corrections_dev", "teachers", "marked", "fluent", "questions"}


class _Trainer(NamedTuple):
    module: str  # has `train(job) -> Trained`
    options: set[str]


_TRAINERS: dict[Kind, _Trainer] = {
    "speakstep": _Trainer("grader.training.recipe", _NEURAL | _RECIPE),
    "baseline": _Trainer("grader.training.papers.baseline", {"speech", "background"}),
    "vsm": _Trainer("grader.training.papers.syntax_regression", {"speech"}),
    "maxent": _Trainer("grader.training.papers.syntax_regression", {"speech", "weighting"}),
    "lstm": _Trainer("grader.training.papers.neural", _NEURAL | _MULTITASK | {"hidden_size", "layers"}),
    "bert": _Trainer("grader.training.papers.neural", _NEURAL | _MULTITASK | {"encoder"}),
}


def train_model(
    kind: Kind,
    file: Path,
    out: Path,
    *,
    dev: Path | None = None,
    options: Options | None = None,
    bounds: tuple[float, float] | None = None,
    cefr: str | None = None,
    overwrite: bool = False,
) -> Manifest:
    """Train a model into `out`. The same call again resumes an interrupted run, and leaves a finished one alone."""
    options = options or Options()
    trainer = _TRAINERS[kind]
    if unused := sorted(options.model_dump(exclude_defaults=True).keys() - trainer.options - _EVERY_KIND):
        raise InputError(f"A {kind} model has no use for: {', '.join(name.replace('_', ' ') for name in unused)}.")
    options = options.model_copy(update={"device": resolve_device(options.device)})
    answers = read_corpus(file)
    graded = learners(answers)
    natives = [answer for answer in answers if answer.is_native] if len(graded) < len(answers) else []
    train, held_out = _split(graded, dev, seed=options.seed)
    scale = fit_scale([answer.score for answer in (*train, *held_out)], bounds=bounds, mapping=cefr)
    run = fingerprint(kind, scale, _by_content(options), answers=(*answers, *held_out))
    if not overwrite and (finished := model_in(out)) and finished.settings.get("run") == run:
        _tell(f"{out} already holds this model.")
        return read_manifest(out)

    with workspace(out, overwrite=overwrite) as work:
        if natives and kind != "speakstep":
            _tell(f"Leaving out {len(natives):,} answers of native speakers (l1 = en), who count as ungraded.")
        _tell(f"Training on {_size(train)}, and choosing on {_size(held_out)}.")
        job = Job(
            kind=kind,
            train=train,
            dev=held_out,
            natives=natives,
            scale=scale,
            options=options,
            folder=work.model,
            checkpoints=work.checkpoints,
            run=run,
        )
        return _finish(job, import_module(trainer.module).train(job))


def fingerprint(*settings: object, answers: Iterable[Answer]) -> str:
    digest = hashlib.sha256(repr(settings).encode())
    for answer in answers:
        digest.update(repr((answer.speaker, answer.text, answer.prompt, answer.score, answer.l1)).encode())
    return digest.hexdigest()[:16]


def _by_content(options: Options) -> dict[str, object]:
    def content(value: object) -> object:
        if isinstance(value, tuple):
            return [content(member) for member in value]
        if isinstance(value, Path) and not value.is_file():
            raise InputError(f"There is no file at {value}.")
        return checksum(value) if isinstance(value, Path) else value

    return {name: content(value) for name, value in options if name != "device"}


def _split(graded: Sequence[Answer], dev: Path | None, *, seed: int) -> tuple[Sequence[Answer], Sequence[Answer]]:
    if len(graded) < _FEWEST_ANSWERS:
        raise InputError(f"Training needs at least {_FEWEST_ANSWERS} graded answers, and the table has {len(graded)}.")
    if dev is None:
        return split_by_speaker(graded, seed=seed)
    held_out = learners(read_corpus(dev))
    if shared := {a.speaker for a in graded if a.has_speaker} & {answer.speaker for answer in held_out}:
        _tell(f"Warning: {len(shared):,} speakers are in both tables, so dev figures and intervals will look too good.")
    return graded, held_out


def _finish(job: Job, trained: Trained) -> Manifest:
    scores = np.asarray(trained.dev_scores, dtype=np.float64)
    if not np.isfinite(scores).all():
        raise InputError("Training diverged. Try a lower --learning-rate.")
    grades = np.array([answer.score for answer in job.dev])
    speakers, texts = (answer.speaker for answer in job.dev), (answer.text for answer in job.dev)
    level = calibrate_levels(speakers, texts, scores, grades, scale=job.scale)
    error, r = rmse(grades, scores), pearson(grades, scores)
    if error >= grades.std():
        _tell("Warning: on dev, this model does no better than giving every answer the mean score.")
    settings: dict[str, JsonValue] = {
        **trained.settings,
        "run": job.run,
        "seed": job.options.seed,
        "trained_on": len(job.train),
        "dev": {"answers": len(job.dev), "rmse": round(error, 4), "r": None if np.isnan(r) else round(r, 4)},
    }
    return write_manifest(job.folder, kind=job.kind, scale=job.scale, level=level, settings=settings)


def _size(answers: Sequence[Answer]) -> str:
    return f"{len(answers):,} answers of {len({answer.speaker for answer in answers}):,} speakers"


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
