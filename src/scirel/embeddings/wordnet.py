"""Building the lexicon from WordNet 3.0 with NLTK."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from scirel.core.files import unpack_directory
from scirel.embeddings.lexicon import Lexicon

LEXICOGRAPHER_FILE_COUNT = 45
EXCEPTION_FILES_BY_POS = {"n": "noun.exc", "v": "verb.exc", "a": "adj.exc", "r": "adv.exc"}
MIN_INFLECTED_LEMMA_CHARS = 3  # otherwise "as" would be the plural of "a"


class _StandaloneReader(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """Do nothing. NLTK would load an installed WordNet `version` here, only to map other languages to it."""


class _Analysis(NamedTuple):
    """A word form's lemma in one part of speech."""

    lemma: str
    frequency: int  # the sum of WordNet's counts over the lemma's senses
    first_synset: Any


def build_lexicon(path: Path) -> Lexicon:
    """Build the lexicon from `path`, a directory or zip archive of WordNet.

    No tagger is used: each word gets the part of speech that is most frequent in WordNet.
    """
    lexicon = Lexicon(lemmas={}, hypernyms={}, synonyms={})
    with unpack_directory(path, "index.noun") as directory, warnings.catch_warnings(action="ignore"):
        for word, analysis in _analyze_words(directory).items():
            if word != analysis.lemma:
                lexicon.lemmas[word] = analysis.lemma
                continue
            synset = analysis.first_synset
            hypernyms = synset.hypernyms()
            if hypernyms:
                lexicon.hypernyms[word] = min(hypernyms).lemma_names()[0].lower()
            synonyms = [name for name in synset.lemma_names() if name.isalpha() and name.lower() != word]
            if synonyms:
                lexicon.synonyms[word] = synonyms
    return lexicon


def _open_wordnet(directory: Path) -> WordNetCorpusReader:
    lexnames_path = directory / "lexnames"
    if not lexnames_path.exists():  # Debian omits this file. NLTK requires it, but its names are unused.
        lexnames_path.write_text("".join(f"{index:02}\tfile{index}\t0\n" for index in range(LEXICOGRAPHER_FILE_COUNT)))
    nltk.data.path.append(str(directory))
    return _StandaloneReader(str(directory), None)


def _analyze_words(directory: Path) -> dict[str, _Analysis]:
    """Map each form of each alphabetic lemma of the WordNet in `directory` to its most frequent analysis."""
    wordnet = _open_wordnet(directory)
    analyses: dict[str, _Analysis] = {}
    for pos, file_name in EXCEPTION_FILES_BY_POS.items():
        irregular_forms = _read_irregular_forms(directory / file_name)
        for lemma in sorted(filter(str.isalpha, wordnet.all_lemma_names(pos))):
            senses = wordnet.lemmas(lemma, pos)
            analysis = _Analysis(lemma, sum(sense.count() for sense in senses), senses[0].synset())
            for word in (lemma, *irregular_forms.get(lemma, ()), *_iter_regular_forms(lemma, pos)):
                if word not in analyses or _is_preferred(analysis, analyses[word], word):
                    analyses[word] = analysis
    return analyses


def _is_preferred(candidate: _Analysis, current: _Analysis, word: str) -> bool:
    """Return whether `candidate` is more frequent than `current`, or equally frequent with `word` as its lemma."""
    if candidate.frequency == current.frequency:
        return candidate.lemma == word
    return candidate.frequency > current.frequency


def _read_irregular_forms(path: Path) -> dict[str, list[str]]:
    """Map each lemma to its inflected forms in the exception file `path`. Only a form's first lemma counts."""
    forms_by_lemma: dict[str, list[str]] = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        form, lemma, *_ = line.split()
        forms_by_lemma[lemma].append(form)
    return forms_by_lemma


def _iter_regular_forms(lemma: str, pos: str) -> Iterator[str]:
    """Inflect `lemma` by inverting WordNet's suffix-stripping rules for the part of speech `pos`."""
    if len(lemma) < MIN_INFLECTED_LEMMA_CHARS:
        return
    for inflected_suffix, lemma_suffix in WordNetCorpusReader.MORPHOLOGICAL_SUBSTITUTIONS[pos]:
        if lemma.endswith(lemma_suffix):
            yield lemma.removesuffix(lemma_suffix) + inflected_suffix
