"""The corpus, or the pretrained file, from which each named set of word vectors is made."""

from functools import cached_property
from pathlib import Path
from typing import Any

from scirel.config.schema import Config, EmbeddingConfig
from scirel.core.errors import ScirelError
from scirel.core.files import find_files
from scirel.pdf.shards import get_shard_index, iter_user_pdfs
from scirel.workflow.downloads import sources
from scirel.workflow.paths import Paths

DEFAULT_EMBEDDING = "acl"
BUILT_IN_EMBEDDINGS: dict[str, dict[str, Any]] = {
    DEFAULT_EMBEDDING: {},
    "acl-100": {"dimensions": 100},
    "acl-raw": {"raw_text": True},
    "acl-recent": {"first_year": 2018},
    "acl-large": {},  # the user adds `extra_text_dirs`
    "general": {"dimensions": 50},
}
LINGUISTIC_SOURCES = {"wordnet": sources.WORDNET, "tagger": sources.TAGGER, "general_vectors": sources.GENERAL_VECTORS}


class CorpusPlan:
    def __init__(self, config: Config, paths: Paths, sample_directory: str) -> None:
        self._linguistics = config.linguistics
        self._paths = paths
        self.config = config.corpus
        overrides = {name: embedding.model_dump(exclude_unset=True) for name, embedding in config.embeddings.items()}
        self.embeddings = {
            name: EmbeddingConfig.parse(BUILT_IN_EMBEDDINGS.get(name, {}) | overrides.get(name, {}))
            for name in BUILT_IN_EMBEDDINGS | overrides
        }
        self.pdf_directories = [*self.config.pdf_dirs, *([f"{sample_directory}/pdfs"] if config.sample else [])]
        self.has_anthology_pdfs = self.config.anthology and self.config.anthology_pdfs != "none"
        self.is_full_anthology = self.has_anthology_pdfs and self.config.anthology_pdfs != "pinned"
        self.shard_count = self.config.shards if self.pdf_directories or self.has_anthology_pdfs else 0
        for key, suffix in (("pdf_dirs", ".pdf"), ("text_dirs", ".txt")):
            for directory in getattr(self.config, key):
                if not find_files(directory, suffix):
                    raise ScirelError(f"corpus.{key}: {directory} holds no {suffix} file.")

    @cached_property
    def user_pdfs_by_shard(self) -> list[list[tuple[str, Path]]]:
        shards: list[list[tuple[str, Path]]] = [[] for _ in range(self.config.shards)]
        for pdf in iter_user_pdfs(self.pdf_directories):
            shards[get_shard_index(pdf.name, len(shards))].append((pdf.name, pdf.path))
        return shards

    def get_text_directories(self, embedding: str) -> list[str]:
        return [*self.config.text_dirs, *self.embeddings[embedding].extra_text_dirs]

    def list_text_files(self, embedding: str) -> list[tuple[str, Path]]:
        """Return the relative name and the path of each text file in the corpus of `embedding`."""
        return [
            (path.relative_to(directory).as_posix(), path)
            for directory in self.get_text_directories(embedding)
            for path in find_files(directory, ".txt")
        ]

    def get_tokens_suffix(self, embedding: str) -> str:
        """Return the `suffix` wildcard for `embedding`. It is empty if only the dimensions differ from `acl`."""
        corpus_settings = self.embeddings[embedding].model_dump(exclude={"dimensions"})
        default_settings = self.embeddings[DEFAULT_EMBEDDING].model_dump(exclude={"dimensions"})
        return "" if corpus_settings == default_settings else f".{embedding}"

    def find_pretrained_vectors(self, embedding: str) -> str | None:
        """Return the file that `embedding` is imported from, or None if word2vec trains it."""
        default_files = {
            DEFAULT_EMBEDDING: self.config.vectors,
            "acl-100": self.config.vectors,
            "general": self.get_linguistic_resource("general_vectors"),
        }
        return self.embeddings[embedding].file or default_files.get(embedding)

    def get_linguistic_resource(self, key: str) -> str:
        """Return the path in the config's `linguistics.<key>`, or else that of the default download."""
        return getattr(self._linguistics, key) or self._paths.download.format(source=LINGUISTIC_SOURCES[key])
