"""Readers and writers, with one module per format. `registry` detects the format of an input."""
