"""Fetching inputs from the network or a mirror."""
