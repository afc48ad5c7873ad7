"""Checks published claims about games of chance against exact values and simulation."""

__version__ = "0.1.0"
