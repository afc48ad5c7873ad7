"""Dreidel with whole coins, played until one player is left."""
