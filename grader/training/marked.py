"""Graded answers with their mistakes marked in the text, as in `she [don't>doesn't] like [the>] tea`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.training.corpus import Answer, read_corpus
from grader.training.corrections import Edit

_PART = re.compile(r"\[(?P<said>[^][>]*)>(?P<right>[^][>]*)]|(?P<plain>[^][>]+)|[][>]")


class MarkedAnswer(NamedTuple):
    answer: Answer  # as it was said
    edits: list[Edit]
    amended: str  # with every edit made


def read_marked(paths: Iterable[Path]) -> Iterator[MarkedAnswer]:
    for path in paths:
        yield from (_unmarked(answer, path) for answer in read_corpus(path))


def _unmarked(answer: Answer, path: Path) -> MarkedAnswer:
    said: list[str] = []
    amended: list[str] = []
    edits = []
    for part in _PART.finditer(answer.text):
        if part.lastgroup is None:
            raise InputError(f"{path}, row {answer.row}: a stray {part[0]!r}. Mark a mistake as [said>right].")
        wrong, right = ((part["plain"] or part[side]).split() for side in ("said", "right"))
        if wrong != right:
            edits.append(Edit(start=len(said), end=len(said) + len(wrong), suggestion=" ".join(right).lower()))
        said += wrong
        amended += right
    return MarkedAnswer(replace(answer, text=" ".join(said)), edits, " ".join(amended))
