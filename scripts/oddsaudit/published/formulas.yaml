# By their names in statements.csv. Each item of `formulas` is written as in a config.
# `file` is the claims file with which they are checked.

# As the article's program lists them, with the division by T taken out of A and B.
sums:
  file: articles.csv
  source: lost_math_lessons
  statement: The article’s formulas give both chances.
  formulas:
    - &sums
      game: old_maid
      params: {pairs: 0..300}
      where: >
        p = pairs; h = p // 2; T = comb(2*p + 1, p + 1);
        A(k) = comb(p, h - k) * comb(h + k, 2*k) * 2^(2*k) if p % 2 == 0
        else comb(p, h - k + 1) * comb(h + k, 2*k) * 2^(2*k);
        B(k) = comb(p, h - k) * comb(h + k, 2*k + 1) * 2^(2*k + 1) if p % 2 == 0
        else comb(p, h - k) * comb(h + k + 1, 2*k + 1) * 2^(2*k + 1)
      metric: dealer_wins
      formula: >
        1/T * sum((k + 1)/(2*k + 1) * A(k) + (k + 1)/(2*k + 3) * B(k) for k in range(h + 1))
        if p % 2 == 0 else
        1/T * sum(k/(2*k + 2) * A(k) + (k + 2)/(2*k + 2) * B(k) for k in range(h + 1))
    - <<: *sums
      metric: maid_holder_wins
      formula: >
        1/T * sum(k/(2*k + 1) * A(k) + (k + 1)/(2*k + 3) * B(k) for k in range(h + 1))
        if p % 2 == 0 else
        1/T * sum(k/(2*k + 2) * (A(k) + B(k)) for k in range(h + 1))

closed_forms:
  file: articles.csv
  source: oddsaudit
  statement: The closed forms give both chances.
  formulas:
    - &closed
      game: old_maid
      params: {pairs: 0..300}
      where: p = pairs; h = p // 2; d = (p + 1) * (p + 3); r = comb(p, h) / comb(2*p + 1, p)
      metric: dealer_wins
      formula: 1/2 + 3/(2*d) if p % 2 == 0 else 1/2 + (3 - (p + 4)*r)/d
    - <<: *closed
      metric: maid_holder_wins
      formula: 1/2 - (2*p + 3)/(2*d) if p % 2 == 0 else 1/2 - (2*p + 3 - (p + 2)*r)/d

closed_form:
  file: articles.csv
  source: oddsaudit
  statement: The closed form gives each seat’s winnings.
  formulas:
    - game: dreidel
      params: {players: 2..100}
      where: n = players; k = seat; a = 3/4; b = 5/8
      metric: winnings
      formula: 1/2 * (a^(k - 1) / (1 - a^n)) + 3*(n - 2)/8 * (b^(k - 1) / (1 - b^n))

# A seat wins what its own spins pay, so this holds after every spin only if each pays as stated.
spin_pays:
  file: literature.csv
  source: feinerman
  statement: With n players, spin s pays n/4 + (5/8)^(s−1)·(n−2)/8.
  formulas:
    - game: dreidel
      params: {players: 2..10, stop_after: 1..30}
      where: n = players
      metric: winnings
      formula: sum(n/4 + (5/8)^(s - 1) * (n - 2)/8 for s in range(seat, stop_after + 1, n))
