"""Turns config files into checked settings."""
