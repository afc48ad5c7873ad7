# Enough games to pin every cell of both tables to half a unit of its last printed digit.
sweeps:
  - game: old_maid
    params:
      cards: {from: 1, to: 51, step: 2}
    metrics: [dealer_wins, maid_holder_wins, maid_picks, turns, pairs_left]
    margin: 0.0005

  - game: dreidel
    params:
      players: [2, 3, 4, 5]
    margin: 0.0005
