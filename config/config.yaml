# The articles' own cases, with ten times their games. README.md describes every key.
seed: 1
alpha: 0.01
output: reports

sweeps:
  - game: old_maid
    params:
      cards: {from: 1, to: 51, step: 2}
    metrics: [dealer_wins, maid_holder_wins, maid_picks, turns, pairs_left]
    trials: 1e7

  - game: dreidel
    params:
      players: [2, 3, 4, 5]
    trials: 1e8
