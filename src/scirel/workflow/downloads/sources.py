"""The URL and checksum of each download, by its path under `resources/` and under a mirror."""

from scirel.datasets.registry import DATASET_SOURCES
from scirel.datasets.spec import GITHUB_RAW_URL, Source

ANTHOLOGY_COMMIT = "65709310e964ab8ea5231ada1bf1fabfec66d704"
ANTHOLOGY = f"acl-anthology/{ANTHOLOGY_COMMIT}.tar.gz"
ANTHOLOGY_PDFS = "acl-anthology/pdf"
ANTHOLOGY_PDF_URL = "https://aclanthology.org"

SPACY_URL = "https://github.com/explosion/spacy-models/releases/download"
TAGGER = "linguistics/en_core_web_sm-3.8.0-py3-none-any.whl"
GENERAL_VECTORS = "linguistics/en_core_web_md-3.8.0-py3-none-any.whl"
WORDNET = "linguistics/wordnet.zip"

SOURCES = {
    **DATASET_SOURCES,
    # GitHub may recompress the archive, so `corpus.anthology` checks its content instead.
    ANTHOLOGY: Source(f"https://github.com/acl-org/acl-anthology/archive/{ANTHOLOGY_COMMIT}.tar.gz", None),
    TAGGER: Source(
        f"{SPACY_URL}/en_core_web_sm-3.8.0/en_core_web_sm-3.8.0-py3-none-any.whl",
        "sha256:1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85",
    ),
    GENERAL_VECTORS: Source(
        f"{SPACY_URL}/en_core_web_md-3.8.0/en_core_web_md-3.8.0-py3-none-any.whl",
        "sha256:5e6329fe3fecedb1d1a02c3ea2172ee0fede6cea6e4aefb6a02d832dba78a310",
    ),
    WORDNET: Source(
        f"{GITHUB_RAW_URL}/nltk/nltk_data/96f9b3252457a2b97e52aec64c3dfceeb5c312d5/packages/corpora/wordnet.zip",
        "md5:b3f38606f626e54c6f060548546f71f0",
    ),
}
