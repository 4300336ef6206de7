"""The format of the text files: one paragraph per line."""

import textwrap

MAX_LINE_CHARS = 9000  # no tokenizer can then exceed the 10,000 tokens per line that gensim reads


def format_paragraph_lines(text: str) -> str:
    """Put each paragraph of `text` on one line, and wrap those that are longer than `MAX_LINE_CHARS`."""
    return "\n".join(
        textwrap.fill(paragraph, MAX_LINE_CHARS, break_on_hyphens=False)
        if len(paragraph) > MAX_LINE_CHARS
        else paragraph
        for paragraph in text.split("\n\n")
    )
