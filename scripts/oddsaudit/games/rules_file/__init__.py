"""The engine behind every game that a user writes as a rules file; see docs/your-own-game.md.

`script` runs the file, `declaring` makes its `Parameters`, and `referee` makes one call of its
`start` or `turn`. The solver and the simulator share these, the checks in `rng`, and nothing else.
"""
