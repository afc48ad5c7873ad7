"""One folder for each game. See docs/development.md for what a folder holds."""
