# One pot of dreidel for four players, in any awk. It prints six digits, and seats from 0:
#   awk -v mistake=none -v games=1000 -v seed=1 -f dreidel.awk
BEGIN {
    srand(seed)
    print "game", "winner", "spins", "p0", "p1", "p2", "p3"
    for (game = 1; game <= games; game++) {
        if (mistake == "reseeded" && game % 50 == 1) srand(seed)
        for (seat = 0; seat < 4; seat++) won[seat] = mistake == "net_of_ante" ? -1 : 0
        pot = 4
        for (spins = 1; ; spins++) {
            seat = (spins - 1) % 4
            if (rand() < 0.25) break
            face = int(3 * rand())
            if (face == 1) {
                half = mistake == "half_pot_floored" ? int(pot / 2) : pot / 2
                won[seat] += half
                pot -= half
            } else if (face == 2) {
                won[seat]--
                if (mistake != "shin_vanishes") pot++
            }
        }
        won[seat] += pot
        print game, seat, spins, won[0], won[1], won[2], won[3]
    }
}
