"""Conversion of PDFs to text."""
