"""Small steps that compiled kernels share: choosing by random bits, counting bits, and lanes.

Numba turns a mix of signed and unsigned 64-bit integers into floats, so keep words and masks
`np.uint64` throughout, and convert where they become counts or indices.
"""

import math
from typing import Any, TypeVar

import numpy as np
from numba.extending import intrinsic
from numpy import uint8 as u8
from numpy.typing import NDArray

from oddsaudit.base.compiled import lean_step, step
from oddsaudit.simulation.words import Bits, next_word

Number = TypeVar("Number", bound=np.generic)

_CACHE_LINE = 64  # bytes


def aligned_zeros(shape: tuple[int, ...], dtype: type[Number]) -> NDArray[Number]:
    """Like `np.zeros`, but starting on a cache line, so that no vector of lanes straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.zeros(size + _CACHE_LINE, u8)
    return room[-room.ctypes.data % _CACHE_LINE :][:size].view(dtype).reshape(shape)


@step
def below(count: int, word: np.uint64) -> int:
    """Choose a number from 0 to count − 1 by the low half of a random word.

    Each number's chance is within 2⁻³² of 1/count.
    """
    return int(np.int64((word & np.uint64(0xFFFFFFFF)) * np.uint64(count) >> np.uint64(32)))


def _popcount(_context: Any, mask: Any) -> Any:
    """Give Numba the signature and the LLVM code of `popcount`."""
    return mask(mask), lambda _context, builder, _signature, values: builder.ctpop(values[0])


_native_popcount = intrinsic(_popcount)


@step
def popcount(mask: np.unsignedinteger[Any]) -> int:
    """How many bits are set. LLVM emits the instruction where the processor has one."""
    return int(np.int64(_native_popcount(mask)))


@step
def only_if(condition: bool, byte: u8) -> u8:
    """The byte or else 0. Unlike a product, this stays 8 bits wide in a vectorised loop."""
    return byte if condition else u8(0)


@lean_step
def list_marked(marks: NDArray[u8], lanes: NDArray[np.uint16]) -> int:
    """Write the lanes whose mark is 1, not 0, into `lanes`, and return how many they are."""
    found = np.uint64(0)
    for lane in range(len(marks)):
        lanes[found] = lane
        found += np.uint64(marks[lane])
    return int(np.int64(found))


@step
def nth_bit(byte: u8, skip: u8) -> u8:
    """The lowest set bit of a byte after `skip` others, as a mask; 0 if the byte is 0."""
    rest, skip, bit = _halve(byte, skip, u8(1), 4)
    rest, skip, bit = _halve(rest, skip, bit, 2)
    rest, skip, bit = _halve(rest, skip, bit, 1)
    return u8(bit & byte)


@step
def _halve(byte: u8, skip: u8, bit: u8, width: int) -> tuple[u8, u8, u8]:
    """Take a step of binary search: drop the lowest `width` bits, unless the bit is among them."""
    lower = u8(popcount(u8(byte & (1 << width) - 1)))
    if np.int8(lower) <= np.int8(skip):
        return u8(byte >> width), u8(skip - lower), u8(bit << width)
    return byte, skip, bit


@step
def count_below(draws: int, cut: np.uint64, bits: Bits) -> int:
    """Draw so many random fractions, and count those below `cut` / 2⁶³.

    The fractions are drawn a binary digit at a time, each only for as long as it equals the cut.
    """
    if cut >> np.uint64(63):
        return draws
    count, digits = 0, cut << np.uint64(1)
    while draws and digits:
        zeros = _count_heads(draws, bits)
        digit = int(np.int64(digits >> np.uint64(63)))
        count += zeros * digit
        draws = draws - zeros if digit else zeros
        digits <<= np.uint64(1)
    return count


@step
def _count_heads(coins: int, bits: Bits) -> int:
    """Toss so many fair coins, one to each random bit."""
    heads = 0
    for _ in range(coins >> 6):
        heads += popcount(next_word(bits))
    return heads + popcount(
        next_word(bits) & (np.uint64(1) << np.uint64(coins & 63)) - np.uint64(1)
    )
