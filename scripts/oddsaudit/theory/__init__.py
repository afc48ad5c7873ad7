"""Exact values: their types, and how to get them for a case."""
