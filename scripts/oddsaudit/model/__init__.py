"""What a game declares, the registry of games, and the types that cross layers."""
