"""Text repair that needs no geometry: glyphs, unmapped characters and hyphenation."""
