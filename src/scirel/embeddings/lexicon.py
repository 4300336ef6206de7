"""The WordNet data that models use, as dictionaries that load quickly and are stored in a saved model."""

from dataclasses import dataclass
from typing import Self

from scirel.core.files import StrPath, read_json, write_jsonl


@dataclass(frozen=True)
class Lexicon:
    lemmas: dict[str, str]  # keyed by inflected form
    hypernyms: dict[str, str]  # keyed by lemma
    synonyms: dict[str, list[str]]  # keyed by lemma

    def get_lemma(self, word: str) -> str:
        """Return the lemma of `word`, or `word` itself if it is not a known inflected form."""
        return self.lemmas.get(word, word)

    def get_hypernym(self, word: str) -> str:
        """Return the hypernym of the lower-cased `word`, or "" if it has none."""
        return self.hypernyms.get(self.get_lemma(word.lower()), "")

    def save(self, path: StrPath) -> None:
        write_jsonl(path, [vars(self)])

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return cls(**read_json(path))
