"""Plays dreidel to the last coin from random bits.

`spinning` draws the faces, `rules` plays one spin, `runs` scores four at once, and `play` a game.
"""

from oddsaudit.games.dreidel_ruin.simulator.play import VERSION, simulate

__all__ = ["VERSION", "simulate"]
