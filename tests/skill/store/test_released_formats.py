"""Files that release 0.1.0 wrote. Never regenerate them: add new ones when a format changes."""

from pathlib import Path

import pytest

from grader.models.saved import parse_manifest
from grader.pooling import Evidence, pool
from skill.store import attempts, learners, regrading
from skill.store.backup.restoring import restore, verify

RELEASED = Path(__file__).parents[2] / "released"
VERSION = "ef060874f96c"


@pytest.fixture
def learner_id(store):
    with (RELEASED / "backup-1.jsonl.gz").open("rb") as file:
        restore(store, verify(file), overwrite=True)
    (learner_id,) = store.tags("learner")
    return learner_id


def test_a_format_1_model_keeps_its_version_and_its_levels():
    manifest = parse_manifest((RELEASED / "model-1.json").read_bytes(), source="The released model")
    line = manifest.level
    assert manifest.version == VERSION
    assert pool([Evidence(3, 12, "")], line).score == pytest.approx(line.intercept + line.slope * 3, abs=0.001)


def test_a_level_stands_until_the_shipped_model_has_regraded_every_attempt(store, learner_id, grader):
    assert not regrading.step(store, learner_id, grader, limit=4)
    before = learners.load(store, learner_id).progress
    assert (before.model, before.track.standing.level.score) == (VERSION, 2.192)

    assert regrading.step(store, learner_id, grader, limit=4)
    after, kept = learners.load(store, learner_id).progress, attempts.read(store, learner_id)
    assert {after.model, *(attempt.model for attempt in kept)} == {grader.version}
    assert (len(after.track.standing.evidence), kept[0].teacher_grade) == (6, 2.5)
