"""python -m benchmarks.long_logs GAME GAMES FILE: writes the log of a right simulator."""

import sys

import numpy as np
import pandas as pd


def _write(game: str, games: int, path: str) -> None:
    play = _dreidel if game == "dreidel" else _dreidel_ruin
    play(games, np.random.default_rng(1)).to_csv(path, index=False)


def _dreidel(games: int, rng: np.random.Generator) -> pd.DataFrame:
    """All games side by side; `rows` are those that go on."""
    won, pot = np.zeros((games, 4)), np.full(games, 4.0)
    rows, spins = np.arange(games), np.zeros(games, int)
    while len(rows):
        face = rng.integers(4, size=len(rows))
        gain = np.select([face == 1, face == 2, face == 3], [pot[rows] / 2, -1, pot[rows]])
        won[rows, spins[rows] % 4] += gain
        pot[rows] -= gain
        spins[rows] += 1
        rows = rows[face != 3]
    winnings = {f"winnings_{seat + 1}": won[:, seat] for seat in range(4)}
    ending = {"game": np.arange(games), "winner": (spins - 1) % 4 + 1, "spins": spins}
    return pd.DataFrame(ending | winnings)


def _dreidel_ruin(games: int, rng: np.random.Generator) -> pd.DataFrame:
    """Two players with three coins, so whoever spins has the same turn in every game."""
    winner, spins, rows = np.zeros(games, int), np.zeros(games, int), np.arange(games)
    mine, yours, turn = np.full(games, 2), np.full(games, 2), 0
    while len(rows):
        face, pot = rng.integers(4, size=len(rows)), 6 - mine - yours
        mine = mine + np.select([face == 1, face == 2, face == 3], [(pot + 1) // 2, -1, pot])
        ante = mine + yours == 6
        mine, yours = mine - ante, yours - ante
        winner[rows], spins[rows] = (turn + (mine < 0)) % 2 + 1, turn + 1
        goes_on = (mine >= 0) & (yours >= 0)
        rows, mine, yours, turn = rows[goes_on], yours[goes_on], mine[goes_on], turn + 1
    seats = np.array(["", "seat1", "seat2"])[winner]
    return pd.DataFrame({"players": 2, "coins": 3, "winner": seats, "spins": spins})


if __name__ == "__main__":
    _write(sys.argv[1], int(sys.argv[2]), sys.argv[3])
