"""Judges published numbers against exact values. `reading/` has turned them into claims.

table.py leads the way: facts.py and simulated.py find the true values, noise.py measures each miss,
reasons.py gives the verdict, and hints.py looks for the author's mistake.
"""
