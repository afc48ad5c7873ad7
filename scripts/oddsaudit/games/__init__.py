"""One folder for each game. See docs/add-a-game.md for what a folder holds."""
