"""Playing games in seeded blocks, and adding up what happened."""
