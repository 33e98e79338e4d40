"""Changes to an answer that must not change its score, and nonsense that must not get one."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from grader.models.pieces import WINDOW_WORDS
from grader.normalise import Transcript, without_repeats
from grader.training.mishearing import FluentMishearer, Mishearer
from grader.training.recipe.material import Material
from grader.training.recipe.passage import STUMBLE, TAG, Passage

Disguise = Callable[[Passage, random.Random], Passage]

_HIGHEST_ERROR_RATE = 0.3
_CONTRACTIONS = {
    **{f"{host}'s": (host, "is") for host in ("it", "that", "there", "he", "she", "what")},
    **{f"{host}'re": (host, "are") for host in ("we", "they", "you", "there")},
    **{f"{host}n't": (host, "not") for host in ("do", "does", "did", "is", "was", "could")},
    "i'm": ("i", "am"),
    "i'll": ("i", "will"),
    "can't": ("cannot",),
    "cannot": ("can't",),
    "yeah": ("yes",),
    "yes": ("yeah",),
    "wanna": ("want", "to"),
    "gonna": ("going", "to"),
    "oh": (),
}


class Disguises:
    def __init__(self, material: Material, dictionary: Iterable[str]) -> None:
        """`dictionary` holds words of any kind, most of which learners never say."""
        self._mishearer = Mishearer(passage.words for passage in material.graded)
        fluent = [passage.words for passage in (*material.fluent, *material.amended)]
        self._recogniser = FluentMishearer(fluent) if fluent else self._mishearer
        self._tags = material.labels.tags
        self._unseen = sorted(word for word in dictionary if len(word) > 3 and material.counts[word] < 3)
        long_words = [word for word in self._unseen if len(word) > 7]
        self._impressive = (
            long_words,
            [word for word in long_words if word.endswith(("ly", "ous", "ent", "al", "ic", "ive", "ate"))],
            _favoured_by_the_best(material.graded),
        )
        self._impressive = tuple(words or sorted(material.counts) for words in self._impressive)  # type: ignore[assignment]
        self._unseen = self._unseen or sorted(material.counts)
        self._unseen_by_tag = self._nouns_by_tag(material)

    def tidied(self, passage: Passage, rng: random.Random) -> Passage:
        kept = np.flatnonzero(passage.labels[:, STUMBLE] != 1).tolist()
        return _heard_as(passage, [(passage.words[position], position) for position in kept])

    def misheard(self, passage: Passage, rng: random.Random, *, fluently: bool = False) -> Passage:
        # A misheard stutter survives normalising, so some go back in first.
        stutters = rng.choice((0, 0, 0.08))
        said = [position for position in range(len(passage.words)) for _ in range(1 + (rng.random() < stutters))]
        rate = rng.uniform(0.02, _HIGHEST_ERROR_RATE)
        mishearer = self._recogniser if fluently else self._mishearer
        heard = mishearer.mishear_traced([passage.words[position] for position in said], rate, rng)
        return _heard_as(passage, [(word, -1 if at is None else said[at]) for word, at in heard], noise=True)

    def recognised(self, passage: Passage, rng: random.Random) -> Passage:
        """A real recogniser does all of it at once: it tidies, respells, and gets names and other words wrong."""
        passage = self.tidied(passage, rng) if rng.random() < 0.3 else passage
        respelt = [
            pair
            for position, word in enumerate(passage.words)
            for pair in (
                [(spelling, -1) for spelling in _CONTRACTIONS[word]]
                if word in _CONTRACTIONS and rng.random() < 0.3
                else [(word, position)]
            )
        ]
        return self.misheard(self.elsewhere(_heard_as(passage, respelt), rng, topics=0), rng, fluently=True)

    def elsewhere(self, passage: Passage, rng: random.Random, *, topics: int | None = None) -> Passage:
        """The same answer about other people, places and things."""
        tags = [self._tags[max(tag, 0)] for tag in passage.labels[:, TAG].tolist()]
        tagged = dict(zip(passage.words, tags, strict=True))
        nouns = [word for word, tag in tagged.items() if tag in ("NN", "NNS")]
        count = rng.randint(1, 1 + len(nouns) // 2) if topics is None else topics
        names = [word for word, tag in tagged.items() if tag == "NNP" and rng.random() < 0.8]
        swaps = {
            word: [self._unseen_noun(tagged[word], rng) for _ in range(1 + (rng.random() < 0.2))]
            for word in (*names, *rng.sample(nouns, min(count, len(nouns))))
        }
        heard = [(new, position) for position, word in enumerate(passage.words) for new in swaps.get(word, (word,))]
        swapped = _heard_as(passage, heard)
        swapped.shares[:] = 0
        return swapped

    def padded(self, passage: Passage, rng: random.Random) -> Passage:
        """The same answer with impressive words added, in one run or scattered."""
        pools = rng.choice((self._impressive, *([pool] for pool in self._impressive)))
        heard = [(word, position) for position, word in enumerate(passage.words)]
        count = rng.randint(1, 12)
        place = rng.choice((len(heard), len(heard), 0, rng.randrange(len(heard)), None))
        for _ in range(count):
            heard.insert(rng.randint(0, len(heard)) if place is None else place, (rng.choice(rng.choice(pools)), -1))
        padded = _heard_as(passage, heard, noise=True)
        return padded if 4 * count < len(passage.words) else replace(padded, coherent=math.nan)

    def nonsense(self, passage: Passage, rng: random.Random) -> Passage:
        """Shuffled words or one of several kinds of word salad, as long as `passage`."""
        words = passage.words
        kind = rng.random()
        if kind < 0.45:
            return Passage.unlabelled(rng.sample(words, len(words)), coherent=0)
        if kind < 0.6:  # grammar's small words, with anything between them
            pool = rng.choice((self._unseen, *self._impressive))
            salad = [rng.choice(pool) if len(word) > 3 or rng.random() < 0.2 else word for word in words]
        elif kind < 0.65:  # no language at all
            salad = ["".join(rng.sample(word, len(word))) for word in words]
        else:
            pool, common = rng.choice((self._unseen, *self._impressive)), rng.choice((0, 0, 0.5, 1, 1))
            salad = [self._mishearer.any_word(rng) if rng.random() < common else rng.choice(pool) for _ in words]
        return Passage.unlabelled(salad, coherent=0)

    def _unseen_noun(self, tag: str, rng: random.Random) -> str:
        return rng.choice(rng.choice((self._unseen_by_tag[tag] or self._unseen, self._unseen)))

    def _nouns_by_tag(self, material: Material) -> dict[str, list[str]]:
        found: dict[str, set[str]] = {"NN": set(), "NNS": set(), "NNP": set()}
        for passage in material.fluent:
            for word, tag in zip(passage.words, passage.labels[:, TAG].tolist(), strict=True):
                if material.counts[word] < 10:
                    found.get(self._tags[max(tag, 0)], set()).add(word)
        return {tag: sorted(words) for tag, words in found.items()}


def _heard_as(passage: Passage, heard: Sequence[tuple[str, int]], *, noise: bool = False) -> Passage:
    """With `noise`, new words are stumbles, and no word beside a change may be corrected."""
    transcript = without_repeats(Transcript(*zip(*heard, strict=True))) if heard else None
    if transcript is None:
        return passage
    result = passage.reworded(transcript.words, transcript.sources)
    if noise:
        origins = np.array(transcript.sources)
        gaps = np.diff(origins, prepend=-1, append=len(passage.words)) != 1
        disturbed = gaps[:-1] | gaps[1:] | (origins < 0)
        result.labels[origins < 0, STUMBLE] = 1
        result.edits[disturbed] = 0
        result.shares[disturbed] = 1 / result.shares.shape[-1]
    return result.part(0, WINDOW_WORDS)


def _favoured_by_the_best(graded: Sequence[Passage]) -> list[str]:
    """Long words that go with high grades, which a model would otherwise reward wherever they stand."""
    cut = np.quantile([passage.grade[0] for passage in graded], 0.75)
    best = Counter(word for passage in graded if passage.grade[0] >= cut for word in passage.words)
    rest = Counter(word for passage in graded if passage.grade[0] < cut for word in passage.words)
    return sorted(word for word, count in best.items() if len(word) > 5 and count > 2 + 1.5 * rest[word])
