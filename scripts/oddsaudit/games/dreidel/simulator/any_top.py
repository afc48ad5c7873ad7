"""Dreidel with any top: the first spins are counted in groups, and the rest played in lockstep.

All games start as one group. Every game of a group spins, with random bits of its own, and the
group splits into four by the faces. Games that have spun alike so far are thus scored together.
A face's chance is within 2⁻⁶² of its share, and a face of weight 0 never comes up.

Once the groups are small, each game that is not over gets a lane. The seats spin in turn, each in
a loop over the lanes with no branches, which the compiler vectorises. A finished game spins nuns
until the round is over, and then gives its lane to another.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy import uint8 as u8
from numpy import uint64 as u64
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, lean_step
from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.games.dreidel.simulator.scoring import (
    GIMEL,
    HAY,
    SHIN,
    Accounts,
    Floats,
    enter,
    gain,
    new_accounts,
    to_tally,
)
from oddsaudit.simulation.bits import aligned_zeros, count_below, list_marked, only_if
from oddsaudit.simulation.faces import LANES, LaneTop, lane_top, spin_lanes
from oddsaudit.simulation.tally import Tally
from oddsaudit.simulation.words import Bits, bits_from

Cuts = tuple[u64, u64, u64]  # nun or hay among all faces, nun among those, shin among the others

VERSION = 2  # raise it whenever a seed gives other games
SUPPORTS = {"players", "ante", "penalty", "nun", "gimel", "hay", "shin", "stop_after"}
_GAMES_A_GROUP = 40  # on average; splitting smaller groups costs more than it saves


class Stakes(NamedTuple):
    """The amounts at stake, and when a game stops."""

    first_pot: float
    penalty: float
    stop_after: int  # 0 to stop at a gimel


class Groups(NamedTuple):
    """Games that are not over after so many spins, in groups that have spun alike."""

    spins: int
    sizes: NDArray[np.int64]
    pots: Floats
    winnings: Floats  # by group and seat; seats that have not spun yet are left out


class LaneGames(NamedTuple):
    """The game in each lane, and a list of the lanes without one."""

    pots: Floats
    winnings: Floats  # by seat and lane
    spins: NDArray[np.uint32]
    is_on: NDArray[u8]
    free: NDArray[np.uint16]


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    params.require(SUPPORTS)
    nun, gimel, hay, shin = params.top
    first_pot = float(params.players * params.ante)
    stakes = Stakes(first_pot, float(params.penalty), params.stop_after or 0)
    accounts, bits = new_accounts(params), bits_from(rng)
    cuts = _cut(nun + hay, shin + gimel), _cut(nun, hay), _cut(shin, gimel)
    groups = _play_in_groups(games, stakes, cuts, bits, accounts)
    lanes = LaneGames(
        aligned_zeros((LANES,), np.float64),
        aligned_zeros((params.players, LANES + 8), np.float64),  # 4 kB rows would share cache sets
        aligned_zeros((LANES,), np.uint32),
        aligned_zeros((LANES,), u8),
        np.arange(LANES, dtype=np.uint16),
    )
    _play_in_lanes(groups, stakes, lane_top((nun, hay, shin, gimel), rng), lanes, bits, accounts)
    return to_tally(params, games, accounts)


def _cut(chance: Fraction, other: Fraction) -> u64:
    """The first chance's share of both, in units of 2⁻⁶³."""
    return u64(chance * 2**63 // (chance + other) if chance else 0)


def _play_in_groups(
    games: int, stakes: Stakes, cuts: Cuts, bits: Bits, accounts: Accounts
) -> Groups:
    """Play the first spins, enter the games that end in the accounts, and return the others."""
    depth = _spins_in_groups(games, stakes.stop_after)
    seats = min(len(accounts.sums), depth)
    groups = Groups(0, np.array([games]), np.array([stakes.first_pot]), np.zeros((1, seats)))
    for spins in range(1, depth + 1):
        room = 4 * len(groups.sizes)
        parts = np.empty(room, np.int64), np.empty(room), np.empty((room, seats))
        left = _split(groups, Groups(spins, *parts), stakes, cuts, bits, accounts)
        groups = Groups(spins, parts[0][:left], parts[1][:left], parts[2][:left])
    return groups


def _spins_in_groups(games: int, stop_after: int) -> int:
    """Choose for how many spins groups are split: at least one, so that any block compiles all."""
    if stop_after and _GAMES_A_GROUP * 4 ** (stop_after - 1) <= games:
        return stop_after  # smaller groups pay at the last spin, where no game needs a lane
    branches, spins = 4 if stop_after else 3, 1
    while _GAMES_A_GROUP * branches ** (spins + 1) <= games:
        spins += 1
    return spins


@kernel
def _split(
    groups: Groups, parts: Groups, stakes: Stakes, cuts: Cuts, bits: Bits, accounts: Accounts
) -> int:
    """Spin once in every game. Put those that go on into `parts`, and return how many parts."""
    seat, part = u64(groups.spins % len(accounts.sums)), u64(0)
    for group in range(len(groups.sizes)):
        pot = groups.pots[group]
        for face, games in enumerate(_count_faces(groups.sizes[group], cuts, bits)):
            won, winnings = gain(u64(face), pot, stakes.penalty), parts.winnings[part]
            for other in range(len(winnings)):
                winnings[other] = groups.winnings[group, other]
            winnings[seat] += won
            parts.sizes[part] = games
            parts.pots[part] = stakes.first_pot if face == GIMEL else pot - won
            if parts.spins == stakes.stop_after or (face == GIMEL and not stakes.stop_after):
                enter(accounts, winnings, parts.spins, games)
            else:
                part += u64(games > 0)
    return int(np.int64(part))


@lean_step
def _count_faces(games: int, cuts: Cuts, bits: Bits) -> tuple[int, int, int, int]:
    """Spin once in each of so many games, and count the nuns, hays, shins and gimels."""
    nuns_and_hays = count_below(games, cuts[0], bits)
    nuns = count_below(nuns_and_hays, cuts[1], bits)
    shins = count_below(games - nuns_and_hays, cuts[2], bits)
    return nuns, nuns_and_hays - nuns, shins, games - nuns_and_hays - shins


@kernel
def _play_in_lanes(
    groups: Groups, stakes: Stakes, top: LaneTop, lanes: LaneGames, bits: Bits, accounts: Accounts
) -> None:
    """Play every game of the groups to its end, and enter it in the accounts."""
    players, unfinished = len(accounts.sums), 0
    for size in groups.sizes:
        unfinished += size
    whole_rounds = players * max(1, 4 // players)
    spins = stakes.stop_after - groups.spins if stakes.stop_after else whole_rounds
    group, free = 0, LANES
    while unfinished:
        while free and group < len(groups.sizes):
            free -= 1
            _start(groups, u64(group), lanes, lanes.free[free])
            groups.sizes[group] -= 1
            group += groups.sizes[group] == 0
        for spin in range(groups.spins, groups.spins + spins):
            spin_lanes(top, bits)
            _score(top.faces, u64(spin % players), stakes, lanes)
        ended = _find_ended(stakes, lanes, top.faces)
        for i in range(ended):
            lane = lanes.free[i]
            enter(accounts, lanes.winnings[:, lane], groups.spins + lanes.spins[lane], 1)
            lanes.spins[lane] = lanes.is_on[lane] = 0
            for seat in range(groups.winnings.shape[1], players):
                lanes.winnings[seat, lane] = 0.0
        free, unfinished = ended, unfinished - ended


@lean_step
def _start(groups: Groups, group: u64, lanes: LaneGames, lane: np.uint16) -> None:
    """Put one game of a group into a free lane. Seats that have not spun must be at 0 there."""
    lanes.pots[lane], lanes.is_on[lane] = groups.pots[group], 1
    for seat in range(groups.winnings.shape[1]):
        lanes.winnings[seat, lane] = groups.winnings[group, seat]


@lean_step
def _score(faces: NDArray[u8], seat: u64, stakes: Stakes, lanes: LaneGames) -> None:
    """Pay one seat for its face in every lane whose game is still on."""
    last_face = u8(GIMEL + 1 if stakes.stop_after else GIMEL)
    for lane in range(LANES):
        face, is_on = faces[lane], lanes.is_on[lane]
        faces[lane] = only_if(is_on != 0, face)
        lanes.is_on[lane] = only_if(face != last_face, is_on)
        lanes.spins[lane] += is_on
    for lane in range(LANES):
        face, pot = faces[lane], lanes.pots[lane]
        won = _amount_if(face == HAY, 0.5 * pot) - _amount_if(face == SHIN, stakes.penalty)
        lanes.winnings[seat, lane] += pot if face == GIMEL else won
        lanes.pots[lane] = stakes.first_pot if face == GIMEL else pot - won


@lean_step
def _amount_if(condition: bool, amount: float) -> float:
    return amount if condition else 0.0


@lean_step
def _find_ended(stakes: Stakes, lanes: LaneGames, marks: NDArray[u8]) -> int:
    """List the lanes whose game has just ended in `lanes.free`, and return how many they are."""
    last_state = u8(stakes.stop_after != 0)  # of `is_on`
    for lane in range(LANES):
        marks[lane] = (lanes.spins[lane] != 0) & (lanes.is_on[lane] <= last_state)
    return list_marked(marks, lanes.free)
