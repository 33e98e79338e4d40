"""What each kind of model is given to train on, and what it hands back."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from numpy.typing import ArrayLike
from pydantic import BaseModel, JsonValue

from grader.models.saved import Kind, Scale
from grader.models.speech import Speech
from grader.syntax import Weighting
from grader.training.corpus import Answer

PAPER_ENCODER = "google-bert/bert-base-uncased"


class Options(BaseModel, frozen=True, extra="forbid"):
    """None leaves a choice to the kind."""

    seed: int = 0
    device: str = "cpu"
    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    encoder: str | None = None
    tagger: Path | None = None
    # The papers' models
    speech: Speech = Speech.TIDY
    objectives: dict[str, float | None] = {}
    paper_summary: bool = False
    hidden_size: int | None = None
    weighting: Weighting = "binary"
    background: tuple[Path, ...] = ()
    # The default recipe
    layers: int | None = None
    corrections: Path | None = None
    corrections_dev: Path | None = None
    teachers: tuple[str, ...] = ()
    marked: tuple[Path, ...] = ()
    fluent: tuple[Path, ...] = ()
    questions: Path | None = None


@dataclass(frozen=True, kw_only=True)
class Job:
    kind: Kind
    train: Sequence[Answer]  # graded answers only, as is `dev`
    dev: Sequence[Answer]
    natives: Sequence[Answer]  # the training table's ungraded native speakers
    scale: Scale
    options: Options
    folder: Path  # empty, for the model's files
    checkpoints: Path  # outlives an interrupted run, and is removed after a finished one
    run: str  # changes with the data and the options


class Trained(NamedTuple):
    settings: dict[str, JsonValue]
    dev_scores: ArrayLike  # the saved model's score for each of `Job.dev`
