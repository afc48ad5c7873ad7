"""Holding simulation against exact values."""
