"""The default recipe's loss."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from grader.models.layout import COHERENCE, MEANING, SCORE, Labels, score_range
from grader.models.network import Encoder, Network, mean_state
from grader.models.saved import Scale
from grader.training.recipe.lessons import Batch
from grader.training.recipe.passage import IGNORED, RELATION, STUMBLE, TAG

_MOST_DISGUISES = 16
_SOME = slice(None, None, 3)  # a third of a batch is enough to keep meanings in place


@dataclass(frozen=True, kw_only=True)
class Weights:
    score: float
    consistency: float = 0.0  # a twin scores as its original does
    drift: float = 0.0  # and no disguise moves the mean score
    tags: float = 0.0
    edits: float = 0.0
    stumbles: float = 0.0
    coherence: float = 0.0
    meaning: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Objective:
    network: Network
    labels: Labels
    weights: Weights
    scale: Scale
    spread: float  # of the grades, so that the weights suit any scale
    device: str
    # The encoder as it was before training. Relevance needs its sentence embeddings, which training would wear away.
    original: Encoder | None = None

    def __call__(self, batch: Batch) -> Tensor:
        ids, starts, mask, labels, edits, shares, grades, coherent, disguises = (
            torch.from_numpy(array).to(self.device, non_blocking=True) for array in (*batch.inputs, *batch[1:])
        )
        answers, words = (output.float() for output in self.network(ids, starts, mask))
        loss = self._of_scores(scores_from(answers, self.scale), grades, disguises)
        loss += self._of_words(words, labels.long(), edits.long(), shares)
        loss += self.weights.coherence * _binary(answers[:, COHERENCE], coherent.nan_to_num(IGNORED))
        if self.original is not None:
            with torch.no_grad():
                meaning = mean_state(self.original(ids[_SOME], mask[_SOME])[0], mask[_SOME])
            loss += self.weights.meaning * (1 - functional.cosine_similarity(answers[_SOME, MEANING], meaning)).mean()
        return loss

    def _of_scores(self, scores: Tensor, grades: Tensor, disguises: Tensor) -> Tensor:
        errors = (scores - scores.detach().clamp(grades[:, 0], grades[:, 1])) / self.spread
        loss = self.weights.score * _mean(errors**2, grades.isfinite().any(1))
        if pairs := len(disguises):
            moves = (scores[pairs : 2 * pairs] - scores[:pairs]) / self.spread
            worn = functional.one_hot(disguises, _MOST_DISGUISES)
            drifts = (moves[:, None] * worn).sum(0) ** 2 / worn.sum(0).clamp(min=1)
            loss += self.weights.consistency * (moves**2).mean() + self.weights.drift * drifts.sum() / pairs
        return loss

    def _of_words(self, words: Tensor, labels: Tensor, edits: Tensor, shares: Tensor) -> Tensor:
        columns = self.labels.columns
        loss = self.weights.stumbles * _binary(words[..., columns.stumble.start], labels[..., STUMBLE].float())
        for outputs, gold in ((columns.tags, labels[..., TAG]), (columns.relations, labels[..., RELATION])):
            each = functional.cross_entropy(words[..., outputs].flatten(0, 1), gold.flatten(), reduction="none")
            loss += self.weights.tags * _mean(each, gold.flatten() != IGNORED)
        for head, outputs in enumerate((columns.insertions, columns.changes)):
            likelihoods = words[..., outputs].log_softmax(-1).gather(-1, edits[:, :, head]) * shares[:, :, head]
            loss -= self.weights.edits * _mean(likelihoods.sum(-1), shares[:, :, head].any(-1))
        return loss


def scores_from(answers: Tensor, scale: Scale) -> Tensor:
    start, span = score_range(scale)
    return start + span * answers[:, SCORE].float().sigmoid()


def _binary(logits: Tensor, targets: Tensor) -> Tensor:
    each = functional.binary_cross_entropy_with_logits(logits, targets.clamp(min=0), reduction="none")
    return _mean(each, targets != IGNORED)


def _mean(values: Tensor, counted: Tensor) -> Tensor:
    return (values * counted).sum() / counted.sum().clamp(min=1)
