"""Choosing by random bits, and counting bits, inside compiled kernels.

Numba turns a mix of signed and unsigned 64-bit integers into floats, so keep words and masks
`np.uint64` throughout, and convert where they become counts or indices.
"""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from oddsaudit.base.compiled import step


@step
def below(count: int, word: np.uint64) -> int:
    """A number from 0 to count − 1, from the low half of `word`.

    Each number's chance is within 2⁻³² of 1/count.
    """
    return int(np.int64((word & np.uint64(0xFFFFFFFF)) * np.uint64(count) >> np.uint64(32)))


def _popcount(_context: Any, mask: Any) -> Any:
    return mask(mask), lambda _context, builder, _signature, values: builder.ctpop(values[0])


_native_popcount = intrinsic(_popcount)


@step
def popcount(mask: np.unsignedinteger[Any]) -> int:
    """How many bits are set. LLVM emits the instruction where the processor has one."""
    return int(np.int64(_native_popcount(mask)))
