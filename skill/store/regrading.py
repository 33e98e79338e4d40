"""After a new model arrives, regrade a learner's attempts a few at a time. The old level stands until the last one."""

from collections.abc import Iterator
from itertools import islice

from grader import Grader
from skill.store import attempts, keys, learners
from skill.store.connection import Store
from skill.store.progress import Progress, Regrading

_CLAIM_SECONDS = 60
_CHECKED_AT_ONCE = 500


def claim(store: Store, model: str) -> None:
    """A server that starts makes its model the one to regrade with, so that an upgrade and a rollback both work."""
    store.redis.set(keys.CURRENT_MODEL, model, ex=_CLAIM_SECONDS)


def is_current(store: Store, model: str) -> bool:
    """While replicas run two models, only one of them regrades. A claim lapses when its model stops asking."""
    if store.redis.get(keys.CURRENT_MODEL) not in (None, model):
        return False
    claim(store, model)
    return True


def learners_behind(store: Store, model: str) -> Iterator[str]:
    """Reads one short field of every learner."""
    learner_ids = store.tags("learner")
    while batch := list(islice(learner_ids, _CHECKED_AT_ONCE)):
        pipeline = store.redis.pipeline(transaction=False)
        for learner_id in batch:
            pipeline.hget(keys.of_learner(learner_id).learner, "model")
        yield from (who for who, pooled in zip(batch, pipeline.execute(), strict=True) if pooled not in (None, model))


def step(store: Store, learner_id: str, grader: Grader, *, limit: int) -> bool:
    """Regrade up to `limit` attempts. True when the learner needs no more."""
    dossier = learners.load(store, learner_id)
    if not dossier.progress.needs_regrading(grader.version):
        return True
    work = dossier.regrading
    if work is None or work.progress.model != grader.version:
        work = Regrading(progress=Progress(model=grader.version, calibration=grader.calibration))
    batch = attempts.read_after(store, learner_id, work.reached, limit=limit)
    stale = [attempt for attempt in batch if attempt.model != grader.version]
    # Without its question, an answer that was graded cannot turn out to be off topic.
    assessments = grader.grade_many(
        (attempt.text, (attempt.prompt or None) if attempt.assessment.score is None else None) for attempt in stale
    )
    for attempt, assessment in zip(stale, assessments, strict=True):
        attempt.assessment, attempt.model = assessment, grader.version
        dossier.attempts[attempt.id] = attempt
    for attempt in batch:
        work.progress, work.reached = work.progress.after(attempt), attempt.id
    finished = len(batch) < limit or work.reached == dossier.learner.last_attempt
    if finished:
        dossier.progress, dossier.regrading = work.progress, None
    else:
        # If the old model came back now, it would have to regrade what this one has touched.
        dossier.progress, dossier.regrading = dossier.progress.model_copy(update={"behind": True}), work
    return learners.save(store, dossier) and finished
