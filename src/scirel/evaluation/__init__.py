"""Gold and predicted documents become `counts[document, class, 3]`, and every score is computed from those."""
