"""The first player to roll a six wins."""
