"""Judging a log of games from someone else's simulator, and naming its mistake."""
