"""Each game as a lean loop of plain Python: the baselines of the simulators."""
