# A second report, on the games as families play them.
title: Dreidel and Old Maid at the family table
output: reports/house_rules
articles: false
claims: [published:literature.csv]
tops: [published:spins.csv]

sweeps:
  # Real decks. Five players or more have no exact value.
  - game: old_maid
    params:
      players: {from: 2, to: 6}
      deck: [queen, joker]
    metrics: &seats [loses, first_out, turns]
    trials: 1e6
  - game: old_maid
    params: {players: [2, 3, 4], pairs: 25}
    metrics: *seats
    trials: 1e6
  - game: old_maid
    params: {players: 4, deck: joker, first: [2, 3, 4]}
    metrics: *seats
    trials: 1e6
  # The other direction of drawing.
  - game: old_maid
    params: {players: {from: 3, to: 6}, deck: queen, draw_from: next}
    metrics: *seats
    trials: 1e6

  # Which penalty is fair, in a game that ends at the first gimel and in one of two whole rounds?
  - game: dreidel
    params: {players: [2, 4], penalty: [0, 1, 2, 3]}
    metrics: [winnings]
    trials: 1e7
  - game: dreidel
    params: {players: 4, penalty: [0, 1, 2, 3], stop_after: 8}
    trials: 1e7
  - game: dreidel
    params: {players: 3, penalty: [0, 1, 1.5, 3], stop_after: 6}
    trials: 1e7
  # The old wooden top of published:spins.csv.
  - game: dreidel
    params: {players: 4, nun: 302, gimel: 109, hay: 255, shin: 134}
    metrics: [winnings]
    trials: 1e7

  - game: dreidel_ruin
    params:
      players: {from: 2, to: 6}
      coins: [2, 3, 5, 10]
    trials: 1e6
  - game: dreidel_ruin
    params:
      players: 4
      coins: 10
      half: [up, down]
      out: [cannot_pay, at_zero]
    trials: 1e6
  # One house rule at a time, at the same table.
  - {game: dreidel_ruin, params: {players: 4, coins: 10, ante: 2}, trials: 1e6}
  - {game: dreidel_ruin, params: {players: 4, coins: 10, penalty: [2, 3]}, trials: 1e6}
  - {game: dreidel_ruin, params: {players: 4, coins: 10, refill_at: 1}, trials: 1e6}
  - {game: dreidel_ruin, params: {players: 4, coins: 10, ante_every: [round, spin]}, trials: 1e6}
