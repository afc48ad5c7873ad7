# A first look: a few cases, with just enough games for the tests to agree.
sweeps:
  - game: old_maid
    params:
      cards: [3, 5, 7, 9, 49, 51]
    metrics: [dealer_wins, maid_holder_wins, maid_picks, turns, pairs_left]
    trials: 1e6

  - game: dreidel
    params:
      players: [2, 4]
    trials: 1e6
