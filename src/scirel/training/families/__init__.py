"""One module for each model family: how it builds, fits and saves a member."""
