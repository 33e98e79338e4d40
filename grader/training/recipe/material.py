"""Read, tag and label everything that the default recipe trains on."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import chain
from pathlib import Path

import numpy as np

from grader.edits import Inflections
from grader.errors import InputError
from grader.models.layout import Labels
from grader.models.pieces import WINDOW_WORDS, windows
from grader.normalise import normalise
from grader.tables import read_table
from grader.tokens import NULL_LABEL, WordLabels, labels_by_word
from grader.training.corpus import Answer
from grader.training.corrections import Edit, read_corrections
from grader.training.fluent import read_fluent
from grader.training.job import Job
from grader.training.marked import MarkedAnswer, read_marked
from grader.training.recipe.edit_labels import CHANGES, INSERTIONS, inflection_table, word_edits
from grader.training.recipe.passage import IGNORED, RELATION, STUMBLE, TAG, UNGRADED, Passage
from grader.training.tagging import tag_corpus
from grader.training.treebank import read_spoken_trees, run_together, tokens_of, words_of

Words = Sequence[str]

_RAREST_LABEL = 20
_SHORTEST_FLUENT = 6


@dataclass(frozen=True)
class Material:
    labels: Labels
    inflections: dict[str, dict[str, str]]
    counts: Counter[str]  # of words in the graded answers
    graded: list[Passage]
    corrected: list[Passage]
    marked: list[Passage]  # other learners' answers, both graded and corrected
    amended: list[Passage]  # the same, with their mistakes put right
    fluent: list[Passage]
    questions: list[Passage]
    set_answers: list[Answer]  # to questions that, unlike an interviewer's prompts, stand alone


def gather(job: Job) -> Material:
    options = job.options
    others = _marked_on_scale(job)
    corrections = read_corrections(options.corrections) if options.corrections else []
    answers = [
        (answer, part) for answer in (*job.train, *job.natives) for part in windows(normalise(answer.text).words)
    ]
    answer_labels = _udpipe_labels([words for _, words in answers], options.tagger)
    fluent = [pair for path in options.fluent for pair in _read_fluent(path, options.tagger)]

    counts = Counter(word for _, words in answers for word in words)
    fluent_words = (word for words, _ in fluent for word in words)
    inflections = inflection_table(counts + Counter(fluent_words)) if corrections else {}
    labels = Labels(
        tags=_common(found.tags for found in answer_labels),
        relations=_common(found.relations for found in answer_labels),
        insertions=INSERTIONS,
        changes=CHANGES,
    )
    labeller = _Labeller(labels, inflections, options.tagger)

    # Nobody graded the native speakers, so all that is known is that they are no worse than the best learner.
    native_grade = (max(answer.score for answer in job.train), math.inf)
    graded = [
        replace(
            labeller.tagged(words, found, stumbles=_stumbles(words, answer)),
            grade=native_grade if answer.is_native and job.natives else (answer.score, answer.score),
        )
        for (answer, words), found in zip(answers, answer_labels, strict=True)
    ]
    marked = labeller.edited(
        [(answer.text, edits, (answer.score, answer.score)) for answer, edits, _ in others], stumbles=0
    )
    asked = read_table(options.questions, key=("prompt",)) if options.questions else ()
    set_answers = [Answer("", "", row.cells.get("text", ""), row.cells["prompt"], 0, None) for row in asked]
    set_answers += [other.answer for other in others]
    return Material(
        labels=labels,
        inflections=inflections,
        counts=counts,
        graded=graded,
        corrected=labeller.edited([(answer.text, answer.edits, UNGRADED) for answer in corrections]),
        marked=marked,
        amended=labeller.edited([(other.amended, (), UNGRADED) for other in others if other.edits], stumbles=0),
        fluent=[labeller.tagged(words, found, stumbles=0) for words, found in fluent],
        questions=[Passage.unlabelled(words, coherent=math.nan) for words in _questions((*job.train, *set_answers))],
        set_answers=set_answers,
    )


def _marked_on_scale(job: Job) -> list[MarkedAnswer]:
    marked = list(read_marked(job.options.marked))
    for answer, _, _ in marked:
        if not job.scale.low <= answer.score <= job.scale.high:
            raise InputError(
                f"A --marked answer has the score {answer.score:g}, which is outside the training table's scale."
            )
    return marked


class _Labeller:
    def __init__(self, labels: Labels, inflections: Inflections, tagger: Path | None) -> None:
        self._tags = {tag: index for index, tag in enumerate(labels.tags)}
        self._relations = {relation: index for index, relation in enumerate(labels.relations)}
        self._inflections, self._tagger = inflections, tagger

    def tagged(self, words: Words, found: WordLabels, *, stumbles: Sequence[int] | int) -> Passage:
        passage = Passage.unlabelled(words)
        passage.labels[:, TAG] = [self._tags.get(tag, IGNORED) for tag in found.tags]
        passage.labels[:, RELATION] = [self._relations.get(relation, IGNORED) for relation in found.relations]
        passage.labels[:, STUMBLE] = stumbles
        return passage

    def edited(
        self, answers: Iterable[tuple[str, Sequence[Edit], tuple[float, float]]], *, stumbles: int = IGNORED
    ) -> list[Passage]:
        """A passage for each text, with its edits and grade, that the encoder can read at once."""
        heard = [(normalise(text), edits, grade) for text, edits, grade in answers]
        heard = [answer for answer in heard if 0 < len(answer[0].words) <= WINDOW_WORDS]
        labels = _udpipe_labels([transcript.words for transcript, _, _ in heard], self._tagger)
        passages = []
        for (transcript, edits, grade), found in zip(heard, labels, strict=True):
            insertions, changes = word_edits(transcript, found.tags, edits, self._inflections)
            passage = replace(self.tagged(transcript.words, found, stumbles=stumbles), grade=grade)
            passages.append(passage.with_edits([*map(INSERTIONS.index, insertions)], [*map(CHANGES.index, changes)]))
        return passages


def _udpipe_labels(transcripts: Sequence[Words], tagger: Path | None) -> list[WordLabels]:
    return [labels_by_word(tokens) for tokens in tag_corpus(transcripts, model=tagger)]


def _common(labels: Iterable[list[str]]) -> list[str]:
    counts = Counter(chain.from_iterable(labels))
    return [NULL_LABEL, *sorted(label for label, count in counts.items() if count >= _RAREST_LABEL)]


def _read_fluent(path: Path, tagger: Path | None) -> list[tuple[Words, WordLabels]]:
    if path.suffix == ".conllu":  # a treebank has its own tags
        trees = run_together(read_spoken_trees([path]), seed=0)
        found: list[tuple[Words, WordLabels]] = [(words_of(tree), labels_by_word(tokens_of(tree))) for tree in trees]
    else:
        texts = list(read_fluent([path]))
        found = list(zip(texts, _udpipe_labels(texts, tagger), strict=True))
    return [pair for pair in found if _SHORTEST_FLUENT <= len(pair[0]) <= WINDOW_WORDS]


def _questions(answers: Iterable[Answer]) -> Sequence[Words]:
    return sorted({normalise(answer.prompt or "").words[-WINDOW_WORDS:] for answer in answers} - {()})


def _stumbles(words: Words, answer: Answer) -> list[int] | int:
    """1 for each word that the `tidy` column leaves out. Matching runs backwards, as a repair follows its stumble."""
    if not answer.columns.get("tidy"):
        return IGNORED
    stumbles = np.ones(len(words), dtype=int)
    matcher = SequenceMatcher(None, words[::-1], normalise(answer.columns["tidy"]).words[::-1], autojunk=False)
    for start, _, size in matcher.get_matching_blocks():
        stumbles[start : start + size] = 0
    return list(stumbles[::-1])
