"""Old Maid: whoever is left with the card that has no match loses."""
