"""From bytes to tables and text. Nothing here knows a game."""
