"""Spins a four-sided top in many lanes at once, inside compiled kernels.

A fair top takes two random bits a spin. With a loaded top a spin is a fraction of 63 bits, held
against the points where the faces start, so each face's chance is within 2⁻⁶² of its share and a
face of weight 0 never comes up. The first 16 bits nearly always decide, and the others are drawn
only if they do not.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy import uint8 as u8
from numpy import uint16 as u16
from numpy import uint64 as u64
from numpy.typing import NDArray

from oddsaudit.base.compiled import lean_step
from oddsaudit.simulation.bits import aligned_zeros
from oddsaudit.simulation.words import Bits, Words, fill_abreast, next_word

LANES = 512
_LATER_BITS = 47


class LaneTop(NamedTuple):
    """A top, and the face that it last showed in each lane."""

    is_fair: bool
    starts: tuple[u64, u64, u64]  # of faces 1, 2 and 3, in units of 2⁻⁶³
    generators: Bits  # a column for each word
    words: Words
    heads: NDArray[u16]  # the same memory as the words, for a loaded top
    fours: NDArray[u8]  # and for a fair one, four faces to a byte
    faces: NDArray[u8]


def lane_top(chances: Sequence[Fraction], rng: np.random.Generator) -> LaneTop:
    """Prepare a top whose faces 0 to 3 have these chances."""
    one, two, three, _ = (u64(int(start * 2**63)) for start in accumulate(chances))
    is_fair = len(set(chances)) == 1
    words = aligned_zeros((LANES // (32 if is_fair else 4),), u64)
    faces = aligned_zeros((LANES,), u8)
    generators = aligned_zeros((4, LANES // 4), u64)
    generators[:] = rng.bit_generator.random_raw(generators.shape)
    views = words, words.view(u16), words.view(u8)
    return LaneTop(is_fair, (one, two, three), generators, *views, faces)


@lean_step
def spin_lanes(top: LaneTop, bits: Bits) -> None:
    """Put a new face in every lane of `top.faces`."""
    quarter = LANES // 4
    fill_abreast(top.words, top.generators)
    if top.is_fair:
        for part in range(4):
            for lane in range(quarter):
                top.faces[part * quarter + lane] = u8(top.fours[lane] >> 2 * part) & u8(3)
        return
    one, two, three = _head(top.starts[0]), _head(top.starts[1]), _head(top.starts[2])
    is_any_open = False
    for lane in range(LANES):
        head = top.heads[lane]
        top.faces[lane] = u8(head > one) + u8(head > two) + u8(head > three)
        is_any_open |= (head == one) | (head == two) | (head == three)
    if is_any_open:
        for lane in range(LANES):
            head = top.heads[lane]
            if (head == one) | (head == two) | (head == three):
                point = u64(head) << u64(_LATER_BITS) | next_word(bits) >> u64(64 - _LATER_BITS)
                top.faces[lane] = (
                    u8(point >= top.starts[0])
                    + u8(point >= top.starts[1])
                    + u8(point >= top.starts[2])
                )


@lean_step
def _head(start: u64) -> u16:
    """The first 16 bits of a face's start. A start of 1 counts as the largest fraction below it."""
    return u16(min(start >> u64(_LATER_BITS), u64(0xFFFF)))
