"""The grader as programs use it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Self, TypeVar

from grader import cefr
from grader.assessment import Assessment
from grader.devices import resolve_device
from grader.errors import InputError, ModelError
from grader.examiner import Examiner
from grader.models.saved import SHIPPED_MODEL, CefrLine, Manifest, read_manifest
from grader.models.scorer import Scorer, load_scorer
from grader.models.speakstep import NetworkScorer
from grader.pooling import LevelCalibration
from grader.tokens import Token, tokens_from

MAX_CHARACTERS = 50_000

_FOREIGN_SCORER_BATCH = 256

Item = TypeVar("Item")
Result = TypeVar("Result")


class Grader:
    """Thread-safe. In a server, load it after the fork, once in each worker."""

    def __init__(
        self, manifest: Manifest, examiner: Examiner, scorer: Scorer | None, *, device: str, line: CefrLine | None
    ) -> None:
        self.manifest, self.version, self.device = manifest, manifest.version, device
        self.calibration: LevelCalibration = (
            manifest.level.mapped(line.slope, line.intercept) if line else manifest.level
        )
        self._examiner, self._scorer = examiner, scorer
        self._reported = line or CefrLine()
        self._to_cefr = CefrLine() if line else manifest.scale.cefr

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        *,
        device: str = "auto",
        threads: int | None = None,
        cefr_scale: bool = False,
    ) -> Self:
        """Load a saved model's folder, or the shipped model.

        `threads` is all cores by default. With `cefr_scale`, scores are mapped from the model's own scale to 0-6.
        A model that only scores borrows the shipped model's screening and feedback.
        """
        folder = SHIPPED_MODEL if model is None else Path(model).expanduser()
        manifest, device = read_manifest(folder), resolve_device(device)
        if cefr_scale and manifest.scale.cefr is None:
            raise ModelError(
                f"{folder} scores from {manifest.scale.low:g} to {manifest.scale.high:g}, which is not mapped to the "
                f"CEFR. Map it with `speakstep map {folder} --cefr 2=A1,8=B2`, giving two of your scores and their "
                "levels, or with `--cefr same` if 1 is A1 and 6 is C2."
            )
        if Examiner.is_in(manifest):
            examiner, scorer = Examiner(folder, manifest, device=device, threads=threads), None
        else:
            examiner = Examiner(SHIPPED_MODEL, read_manifest(SHIPPED_MODEL), device=device, threads=threads)
            scorer = load_scorer(folder, manifest, device=device)
        return cls(manifest, examiner, scorer, device=device, line=manifest.scale.cefr if cefr_scale else None)

    def grade(self, text: str, prompt: str | None = None) -> Assessment:
        """`prompt` is the question. It can refuse an answer as an echo or as off topic, but never moves a score."""
        return self.grade_together([(text, prompt)])[0]

    def grade_together(self, answers: Iterable[tuple[str, str | None]]) -> list[Assessment]:
        """Grade a few pairs of text and prompt at once, on the calling thread."""
        return self._grade([_checked(text, prompt) for text, prompt in answers], bulk=False)

    def grade_many(self, answers: Iterable[str | tuple[str, str | None]]) -> Iterator[Assessment]:
        """Grade texts, or pairs of text and prompt: in order, on all cores, and in steady memory."""
        pairs = (_checked(*answer) if isinstance(answer, tuple | list) else _checked(answer) for answer in answers)
        return self._in_batches(self._grade, pairs)

    def score_many(self, texts: Iterable[str]) -> Iterator[float]:
        """A score for every text, with no screening. This is for judging a model, not a learner."""
        scorer = self._scorer or NetworkScorer(self._examiner.reader)
        return map(self._report, self._in_batches(lambda batch: scorer.score(batch).tolist(), texts))

    def tag(self, words: Sequence[str]) -> list[Token]:
        """The tags that the assessment's measures use, for lower-case words."""
        return tokens_from(words, self._examiner.reader.read([words])[0].labels) if words else []

    def cefr_name(self, score: float) -> str | None:
        """None when the model's scale is not mapped to the CEFR."""
        return cefr.name(self._to_cefr(score)) if self._to_cefr else None

    def _grade(self, answers: Sequence[tuple[str, str | None]], *, bulk: bool = True) -> list[Assessment]:
        assessments = self._examiner.examine(answers, bulk=bulk)
        scores = {row: found.score for row, found in enumerate(assessments) if found.score is not None}
        if self._scorer and scores:
            scores = dict(zip(scores, self._scorer.score([answers[row][0] for row in scores]).tolist(), strict=True))
        for row, own_score in scores.items():
            score = self._report(own_score)
            assessments[row] = assessments[row].model_copy(update={"score": score, "cefr": self.cefr_name(score)})
        return assessments

    def _report(self, score: float) -> float:
        return round(min(max(self._reported(score), self.calibration.lowest), self.calibration.highest), 3)

    def _in_batches(self, work: Callable[[list[Item]], list[Result]], items: Iterable[Item]) -> Iterator[Result]:
        """The network releases the GIL, so one thread's Python overlaps another's arithmetic."""
        backend, source = self._examiner.reader.backend, iter(items)
        size = max(backend.batch_size, _FOREIGN_SCORER_BATCH) if self._scorer else backend.batch_size
        pending: deque[Future[list[Result]]] = deque()
        with ThreadPoolExecutor(backend.lanes) as pool:
            while batch := list(islice(source, size)):
                pending.append(pool.submit(work, batch))
                if len(pending) > 2 * backend.lanes:
                    yield from pending.popleft().result()
            for future in pending:
                yield from future.result()


def _checked(text: str, prompt: str | None = None) -> tuple[str, str | None]:
    for name, given in (("text", text), ("prompt", "" if prompt is None else prompt)):
        if not isinstance(given, str):
            raise InputError(f"The {name} must be a string, not {type(given).__name__}.")
        if len(given) > MAX_CHARACTERS:
            raise InputError(f"The {name} has {len(given):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    return text, prompt
