"""Two-player Old Maid, a thousand games in lockstep.

A deal is a 64-bit word with a bit for each card, set if seat 1 has it: the maid in bit 0, one
suit above it, and the matching suit 32 bits higher. After the first discards a hand is 32 bits,
the maid and one for each rank, so that taking a card and discarding a pair are the same XOR.

Each game has a lane, and a hand is stored as four bytes: `hands[seat, byte, lane]`. A turn is a
loop over the lanes in 8-bit arithmetic with no branches, which the compiler vectorises for
whatever processor it finds. A finished game waits, unchanged, until a new deal takes its lane.

The deal has no bias. In a draw, each card's chance is within 2⁻³² of its fair share. A count
would overflow its byte after more than 220 maid picks, which has a chance below 2⁻²⁰⁰.
"""

import numpy as np
from numpy import int8 as i8
from numpy import uint8 as u8
from numpy import uint16 as u16
from numpy import uint32 as u32
from numpy import uint64 as u64
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, step
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.bits import list_marked, nth_bit, popcount
from oddsaudit.simulation.tally import Tally, by_seat, from_counts
from oddsaudit.simulation.words import Bits, Words, bits_from, fill

Bytes = NDArray[u8]
Counts = NDArray[np.int64]

VERSION = 1  # raise it whenever a seed gives other games
SUPPORTS = {"pairs", "first", "holder", "draw_from"}  # either way, one draws from the other
_LANES = 960  # whole vectors, and few enough for the first-level cache
_FIRST, _DEALER, _NOBODY = range(3)
# Rows of `notes` (a byte for each lane) and of `counts` (the games with each value).
_TURNS, _PICKS, _PAIRS_LEFT, _HOLDER, _WINNER, _SKIP = range(6)
_ENDING = 3  # in `counts` only: 2 × winner + holder


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    counts = np.zeros((4, 256), np.int64)
    holder = params.holder - 1 if params.holder else _NOBODY
    _play(params.cards // 2, params.first - 1, holder, games, bits_from(rng), counts)

    endings = counts[_ENDING, :4].reshape(2, 2)
    wins = endings.sum(axis=1)
    hits = by_seat("first_out", wins) | by_seat("loses", wins[::-1])
    hits[Key("dealer_wins")] = int(wins[_DEALER])
    hits[Key("maid_holder_wins")] = int(endings.trace())
    rows = {"maid_picks": _PICKS, "turns": _TURNS, "pairs_left": _PAIRS_LEFT}
    histograms = {Key(metric): from_counts(counts[row]) for metric, row in rows.items()}
    return Tally(games, hits, histograms=histograms)


@kernel
def _play(pairs: int, first: int, holder: int, games: int, bits: Bits, counts: Counts) -> None:
    """Play the games and add them to `counts`. With a `holder`, every deal is the same."""
    hands, notes = np.zeros((2, 4, _LANES), u8), np.zeros((6, _LANES), u8)
    words, deals = np.empty(_LANES // 2, u64), np.empty(_LANES + _LANES // 2, u64)
    free_lanes, randoms = np.empty(_LANES, u16), words.view(u16)
    for lane in range(_LANES):
        free_lanes[lane], notes[_HOLDER, lane] = lane, _NOBODY
    free, ready, undealt = _LANES, 0, games
    if holder != _NOBODY:  # seat 1 has one suit, and the maid if it is the holder
        for i in range(_LANES):
            deals[i] = (2 << pairs) - 1 - holder

    while games:
        new = min(free, undealt)
        ready = ready if holder == _NOBODY else _LANES
        while ready < new:
            fill(words, bits)
            ready = _deal(pairs, words, deals, ready)
        for i in range(new):
            _discard_pairs(pairs, deals[u64(ready - 1 - i)], hands, notes, free_lanes[i])
        ready, undealt = ready - new, undealt - new

        for turn in range(first, first + (2 if pairs < 12 else 4)):
            fill(words, bits)
            _choose_cards(hands, 1 - (turn & 1), notes, randoms)
            _draw_cards(hands, turn & 1, notes)

        free = _find_finished(hands, notes, free_lanes)
        for i in range(free):
            _record(notes, free_lanes[i], counts)
        games -= free


@step
def _deck(pairs: int) -> u64:
    """A word with the bits of all the cards set."""
    with_maid = u64((2 << pairs) - 1)
    return with_maid | (with_maid - u64(1)) << u64(32)


@step
def _deal(pairs: int, words: Words, deals: Words, ready: int) -> int:
    """Turn random words into deals after the first `ready`, and return how many are ready now.

    A coin is tossed for each card. If one side has one card more, it is seat 1; if not, the word
    is dropped.
    """
    deck, end = _deck(pairs), u64(ready)
    for i in range(len(words)):
        heads = words[i] & deck
        extra = u64(popcount(heads) - pairs)
        deals[end] = heads ^ (deck & (extra - u64(1)))
        end += u64(extra <= u64(1))
    return int(np.int64(end))


@step
def _discard_pairs(pairs: int, deal: u64, hands: Bytes, notes: Bytes, lane: u16) -> None:
    """Start a game in a lane: discard the pairs of a deal, and note the holder and pairs left."""
    rest = deal ^ _deck(pairs)
    first, dealer = u32(deal ^ deal >> u64(32)), u32(rest ^ rest >> u64(32))
    for byte in range(4):
        hands[_FIRST, byte, lane] = first >> 8 * byte
        hands[_DEALER, byte, lane] = dealer >> 8 * byte
    notes[_TURNS, lane] = notes[_PICKS, lane] = 0
    notes[_PAIRS_LEFT, lane] = popcount(u64(first & dealer))
    notes[_HOLDER, lane] = _DEALER if dealer & 1 else _FIRST


@step
def _choose_cards(hands: Bytes, seat: int, notes: Bytes, randoms: NDArray[u16]) -> None:
    """Choose in each lane how many of this seat's cards to skip: ⌊cards × 32 random bits / 2³²⌋."""
    for lane in range(_LANES):
        cards = 0
        for byte in range(4):
            cards += popcount(hands[seat, byte, lane])
        notes[_SKIP, lane] = cards
    # A loop of its own, in 16-bit halves, since the widest type sets a vector's length.
    for lane in range(_LANES):
        size, high, low = u16(notes[_SKIP, lane]), randoms[lane], randoms[_LANES + lane]
        middle = u16(high * size)
        carry = u16(middle + _upper_half(low, size)) < middle
        notes[_SKIP, lane] = _upper_half(high, size) + u16(carry)


@step
def _upper_half(a: u16, b: u16) -> u16:
    """The upper 16 bits of a product."""
    return u16(u32(a) * u32(b) >> 16)


@step
def _draw_cards(hands: Bytes, drawer: int, notes: Bytes) -> None:
    """Move the chosen card to the drawer in each lane that is still playing, and count the turn."""
    other = 1 - drawer
    for lane in range(_LANES):
        to_pass = i8(notes[_SKIP, lane])
        at, cards, skip = u8(0), u8(0), u8(0)
        for byte in range(4):
            held = hands[other, byte, lane]
            at, cards, skip = (u8(byte), held, u8(to_pass)) if to_pass >= 0 else (at, cards, skip)
            to_pass = i8(to_pass - popcount(held))
        card = u8(nth_bit(cards, skip) & (0 if _is_out(hands, drawer, lane) else 0xFF))
        for byte in range(4):
            moved = u8(card if at == byte else 0)
            hands[other, byte, lane] ^= moved
            hands[drawer, byte, lane] ^= moved
        notes[_TURNS, lane] += u8(card != 0)
        notes[_PICKS, lane] += u8((card == 1) & (at == 0))


@step
def _is_out(hands: Bytes, seat: int, lane: int) -> bool:
    cards = u8(0)
    for byte in range(4):
        cards = u8(cards | hands[seat, byte, lane])
    return bool(cards == 0)


@step
def _find_finished(hands: Bytes, notes: Bytes, lanes: NDArray[u16]) -> int:
    """List the lanes whose game has just been won, and return how many they are."""
    for lane in range(_LANES):
        first_is_out, dealer_is_out = _is_out(hands, _FIRST, lane), _is_out(hands, _DEALER, lane)
        winner = _FIRST if first_is_out else _DEALER if dealer_is_out else _NOBODY
        notes[_WINNER, lane] = winner
        notes[_SKIP, lane] = (winner != _NOBODY) & (notes[_HOLDER, lane] != _NOBODY)
    return list_marked(notes[_SKIP], lanes)


@step
def _record(notes: Bytes, lane: u16, counts: Counts) -> None:
    """Add a lane's finished game to the counts, and mark the lane as empty."""
    for row in range(_PAIRS_LEFT + 1):
        counts[row, notes[row, lane]] += 1
    counts[_ENDING, u8(2 * notes[_WINNER, lane] + notes[_HOLDER, lane])] += 1
    notes[_HOLDER, lane] = _NOBODY
