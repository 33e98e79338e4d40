"""Grade concurrent turns together on a CPU.

The network pushes everything else out of a core's caches, so the rest of a turn costs much less when turns move in
groups: all read their learners, all are graded, all are saved. The store can then sync their writes together too.
"""

from contextlib import suppress
from typing import Any

from grader import Assessment, Grader
from grader.backends.batching import Batcher

_MOST_AT_ONCE = 16
_LONGEST_GATHERED = 1000  # characters; a longer answer would hold up the others


class GatheringGrader(Grader):
    """Gives the same assessments. A turn that is alone does not wait for company."""

    def __init__(self, *parts: Any, **options: Any) -> None:
        super().__init__(*parts, **options)
        self._batcher = Batcher(self.grade_together, size=_MOST_AT_ONCE, wait=0)

    def grade(self, text: str, prompt: str | None = None) -> Assessment:
        if len(text) <= _LONGEST_GATHERED:
            # If a batch fails, each answer is graded alone, so that only the one at fault raises.
            with suppress(Exception):
                return self._batcher([(text, prompt)])[0]
        return super().grade(text, prompt)
