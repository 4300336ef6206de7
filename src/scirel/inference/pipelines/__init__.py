"""The pipelines, which join preprocessing, a backend and decoding."""
