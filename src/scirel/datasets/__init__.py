"""The built-in datasets and the user's, their splits, and the checks on their content."""
