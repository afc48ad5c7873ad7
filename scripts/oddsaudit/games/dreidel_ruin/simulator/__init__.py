"""Plays dreidel to the last coin from random bits: `spinning` draws the faces, `play` the game."""

from oddsaudit.games.dreidel_ruin.simulator.play import simulate

__all__ = ["simulate"]
