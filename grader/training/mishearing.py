"""Simulate a recogniser's word errors."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

# Substitutions, deletions and insertions.
_ERROR_MIX = (0.6, 0.25, 0.15)
_SOUNDS_ALIKE = 0.5
_GUESSES = 25
_SOUND_CLASSES = str.maketrans("bfvgkqxjzdmr", "pppccccsstnl", "aeiouyhw'")


class Mishearer:
    """Half of its substitutes sound like the word said. The rest, and insertions, follow the corpus's frequencies."""

    def __init__(self, transcripts: Iterable[Sequence[str]]) -> None:
        counts = Counter(word for words in transcripts for word in words)
        self._words = sorted(counts)
        # Flattened, so that content words are heard by mistake too.
        self._weights = list(accumulate(counts[word] ** 0.75 for word in self._words))
        self._by_sound: dict[str, list[str]] = defaultdict(list)
        for word in self._words:
            self._by_sound[_sound(word)].append(word)

    def mishear(self, words: Sequence[str], rate: float, rng: random.Random) -> list[str]:
        return [word for word, _ in self.mishear_traced(words, rate, rng)]

    def mishear_traced(self, words: Sequence[str], rate: float, rng: random.Random) -> list[tuple[str, int | None]]:
        """Each word heard, with its position in `words`, or None when it was never said."""
        heard: list[tuple[str, int | None]] = []
        for position, word in enumerate(words):
            if rng.random() >= rate:
                heard.append((word, position))
                continue
            error = rng.choices("sdi", _ERROR_MIX)[0]
            if error == "s":
                heard.append((self._substitute(word, heard[-1][0] if heard else "", rng), None))
            elif error == "i":
                heard += [(word, position), (self._after(word, rng), None)]
        return heard or [(word, position) for position, word in enumerate(words)]

    def any_word(self, rng: random.Random) -> str:
        return rng.choices(self._words, cum_weights=self._weights)[0]

    def _after(self, previous: str, rng: random.Random) -> str:
        return self.any_word(rng)

    def _substitute(self, word: str, previous: str, rng: random.Random) -> str:
        alike = self._by_sound.get(_sound(word))
        substitute = rng.choice(alike) if alike and rng.random() < _SOUNDS_ALIKE else word
        return self.any_word(rng) if substitute == word else substitute


class FluentMishearer(Mishearer):
    """Errs as a recogniser with a language model does: towards words that follow well, which flatters a learner."""

    def __init__(self, fluent: Sequence[Sequence[str]]) -> None:
        super().__init__(fluent)
        self._followers: dict[str, list[str]] = defaultdict(list)
        for words in fluent:
            for previous, word in pairwise(words):
                self._followers[previous].append(word)

    def _after(self, previous: str, rng: random.Random) -> str:
        followers = self._followers.get(previous)
        return rng.choice(followers) if followers else self.any_word(rng)

    def _substitute(self, word: str, previous: str, rng: random.Random) -> str:
        sounds = set(_sound(word))
        guesses = (guess for _ in range(_GUESSES) if (guess := self._after(previous, rng)) != word)
        return min(guesses, key=lambda guess: len(sounds ^ set(_sound(guess))), default=self.any_word(rng))


@lru_cache(maxsize=50_000)
def _sound(word: str) -> str:
    """Consonants that learners and recognisers confuse fall together, as in Soundex."""
    return re.sub(r"(.)\1+", r"\1", word.translate(_SOUND_CLASSES))
