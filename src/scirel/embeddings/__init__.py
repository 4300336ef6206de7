"""Word vectors and the WordNet lexicon."""
