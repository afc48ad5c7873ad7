"""Each game as a lean loop of plain Python: the baselines of the simulators.

A rule is a constant that is bound before the loop starts. No loop asks which rules it plays.
"""
