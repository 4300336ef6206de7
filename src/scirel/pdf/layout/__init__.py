"""Layout analysis: from the characters of a page to lines, labeled blocks and paragraphs."""
