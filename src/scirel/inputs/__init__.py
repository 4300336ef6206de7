"""Finding and reading the user's papers, for the commands and the workflow alike."""
