"""The networks, as torch modules whose `forward` takes tensors, and their losses."""
