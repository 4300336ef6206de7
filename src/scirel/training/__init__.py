"""Fitting members, tuning thresholds, and exporting a model."""
