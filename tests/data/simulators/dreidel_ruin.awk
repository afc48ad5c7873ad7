# Dreidel to the last coin for three players with three coins, in any awk. It prints JSON lines:
#   awk -v mistake=none -v games=1000 -v seed=1 -f dreidel_ruin.awk
function pay(seat) {
    if (coins[seat] > 0) { coins[seat]--; return 1 }
    gone[seat] = 1
    left--
    return 0
}
BEGIN {
    srand(seed)
    for (game = 1; game <= games; game++) {
        for (seat = 1; seat <= 3; seat++) { coins[seat] = 2; gone[seat] = 0 }
        pot = left = 3
        spins = 0
        for (turn = 1; left > 1; turn = turn % 3 + 1) {
            if (gone[turn]) { spins += mistake == "eliminated_counted"; continue }
            spins++
            face = int(4 * rand())
            taken = face == 0 ? pot : face == 1 ? pot - int(pot / 2) : 0
            coins[turn] += taken
            pot -= taken
            if (face == 2 && pay(turn) && mistake != "ruin_shin_vanishes") pot++
            if (pot == 0) for (seat = 1; seat <= 3; seat++) if (!gone[seat]) pot += pay(seat)
        }
        for (seat = 1; gone[seat]; seat++) continue
        printf "{\"winner\": \"seat%d\", \"spins\": %d}\n", seat, spins
    }
}
