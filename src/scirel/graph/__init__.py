"""Merging annotated documents into a graph of terms, and writing it as tables, GraphML and a web page."""
