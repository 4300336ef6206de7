"""The authors, the year and the DOI of a paper, from its pages and its embedded metadata."""
