"""Picking a random card from a bit mask, in narrow arithmetic that the compiler can vectorise."""

from numpy import int8 as i8
from numpy import uint8 as u8
from numpy import uint16 as u16
from numpy import uint32 as u32

from oddsaudit.base.compiled import step
from oddsaudit.simulation.bits import popcount


@step
def cards_to_skip(size: u16, high: u16, low: u16) -> u16:
    """⌊size × 32 random bits / 2³²⌋, from the two halves of those bits."""
    middle = u16(high * size)
    carry = u16(middle + _upper_half(low, size)) < middle
    return u16(_upper_half(high, size) + u16(carry))


@step
def _upper_half(a: u16, b: u16) -> u16:
    return u16(u32(a) * u32(b) >> 16)


@step
def nth_card(cards: u8, skip: u8) -> u8:
    """The bit of the card after `skip` others, by binary search; 0 if there are no cards."""
    rest, skip, card = _halve(cards, skip, u8(1), 4)
    rest, skip, card = _halve(rest, skip, card, 2)
    rest, skip, card = _halve(rest, skip, card, 1)
    return u8(card & cards)


@step
def _halve(cards: u8, skip: u8, card: u8, width: int) -> tuple[u8, u8, u8]:
    lower = u8(popcount(u8(cards & (1 << width) - 1)))
    if i8(lower) <= i8(skip):
        return u8(cards >> width), u8(skip - lower), u8(card << width)
    return cards, skip, card
