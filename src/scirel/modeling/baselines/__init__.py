"""The models that Table 1 of the paper compares the CNN with. They run under cross-validation only."""
