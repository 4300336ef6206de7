"""Loading a spaCy model without installing it."""

from pathlib import Path
from typing import Any

from scirel.core.files import unpack_directory

UNUSED_COMPONENTS = ["parser", "senter", "ner", "lemmatizer", "attribute_ruler"]


def load_spacy_model(path: Path) -> Any:
    """Load the vectors and the tagger of the model at `path`, a wheel or a directory."""
    import spacy

    with unpack_directory(path, "config.cfg") as model_directory:
        return spacy.load(model_directory, exclude=UNUSED_COMPONENTS)
