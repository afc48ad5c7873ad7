"""Is my own top fair? Reading real spins, testing them, and what a bias does to a game."""
