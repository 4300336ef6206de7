"""The subword tokenizer of a pretrained encoder."""

from dataclasses import dataclass
from pathlib import Path

from tokenizers import Encoding, Tokenizer

MASK_TOKENS = ("[MASK]", "<mask>")


@dataclass(frozen=True)
class SubwordTokenizer:
    tokenizer: Tokenizer  # it neither pads nor truncates, and it treats a special token in the input as plain text
    max_length: int  # the encoder's limit, in subwords
    padding_id: int
    directory: Path  # for error messages

    @property
    def mask_id(self) -> int:
        """The id of the mask token, or `padding_id` if there is none."""
        return next(filter(None, map(self.tokenizer.token_to_id, MASK_TOKENS)), self.padding_id)


def find_text_range(encoding: Encoding) -> range:
    """Return the positions in `encoding` between the special tokens at its ends, such as [CLS] and [SEP]."""
    positions = [index for index, sequence_id in enumerate(encoding.sequence_ids) if sequence_id is not None]
    return range(positions[0], positions[-1] + 1)
