"""Writing word2vec's input file: one paragraph per line, with tokens separated by spaces."""

import csv
import hashlib
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import batched
from typing import Any

from scirel.core.errors import ScirelError
from scirel.core.files import StrPath, find_files, open_atomic, open_text, read_jsonl
from scirel.core.tokens import tokenize

log = logging.getLogger(__name__)

CorpusText = tuple[str, Iterable[str]]  # a document's category and its paragraphs

MAX_TOKENS_PER_LINE = 1000  # gensim silently truncates a long line
MIN_CONVERSION_RATE = 0.5
DOCUMENTS_PER_LOG_MESSAGE = 2000


def check_conversion_rate(table_path: StrPath) -> None:
    """Raise an error if fewer than half of the PDFs in the TSV file `table_path` have the status `ok`."""
    with open_text(table_path) as stream:
        status_counts = Counter(row["status"] for row in csv.DictReader(stream, delimiter="\t"))
    if status_counts["ok"] < MIN_CONVERSION_RATE * status_counts.total():
        summary = ", ".join(f"{count} {status}" for status, count in status_counts.most_common())
        raise ScirelError(f"Most PDFs gave no text ({summary}). {table_path} has the cause for each.")


def iter_corpus_texts(
    abstract_paths: Iterable[StrPath],
    shard_paths: Iterable[StrPath],
    text_directories: Iterable[str],
    use_raw_text: bool,
    first_year: int | None,
) -> Iterator[CorpusText]:
    """Yield the abstracts, the PDFs of `shard_paths`, and the `.txt` files under `text_directories`.

    Documents from before `first_year` are skipped, and those of unknown year are kept. With `use_raw_text`, a PDF's
    uncleaned text is one paragraph. A text file's paragraphs must be consumed before the next document is requested.
    """
    for record in _read_recent_records(abstract_paths, first_year):
        yield "titles and abstracts", record["text"].split("\n")
    for record in _read_recent_records(shard_paths, first_year):
        text = record["raw" if use_raw_text else "text"]
        if text:
            yield "PDFs", [text] if use_raw_text else text.split("\n")
    for directory in text_directories:
        for path in find_files(directory, ".txt"):
            with open_text(path) as stream:
                yield "text files", stream


def _read_recent_records(paths: Iterable[StrPath], first_year: int | None) -> Iterator[dict[str, Any]]:
    for path in paths:
        for record in read_jsonl(path):
            if not record["year"] or record["year"] >= (first_year or 0):
                yield record


def write_tokens(texts: Iterable[CorpusText], path: StrPath, lowercase: bool) -> dict[str, Any]:
    """Tokenize `texts` into `path`. Return the document count of each category, the token count and the checksum."""
    document_counts: Counter[str] = Counter()
    token_count = 0
    digest = hashlib.sha256()
    with open_atomic(path) as stream:
        for category, paragraphs in texts:
            document_counts[category] += 1
            for paragraph in paragraphs:
                tokens = tokenize(paragraph, lowercase)
                token_count += len(tokens)
                for line_tokens in batched(tokens, MAX_TOKENS_PER_LINE, strict=False):
                    line = " ".join(line_tokens) + "\n"
                    stream.write(line)
                    digest.update(line.encode())
            if document_counts.total() % DOCUMENTS_PER_LOG_MESSAGE == 0:
                log.info("%d documents, %d tokens", document_counts.total(), token_count)
    return {"documents": dict(document_counts), "tokens": token_count, "sha256": digest.hexdigest()}
