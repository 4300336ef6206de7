"""The paper's CNN."""
