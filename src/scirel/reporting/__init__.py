"""Scores for people to read: text summaries, tables, plots and the HTML report."""
