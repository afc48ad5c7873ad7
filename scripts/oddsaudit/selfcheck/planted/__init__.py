"""Deliberately wrong players and formulas. Nothing outside the self-check may import them."""
