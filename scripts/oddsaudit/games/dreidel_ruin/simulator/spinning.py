"""Spins of any top, 32 to a word.

A face is two bits, in the order nun, gimel, hay, shin, and the lowest bits are spun first. A byte
is a run of four spins. For a fair top a random word is 32 spins as it stands. For a loaded one each
run takes a word, by Walker's alias method, and has its chance to within 2⁻⁵⁶.
"""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import step
from oddsaudit.model.top import Top
from oddsaudit.simulation.words import Bits, next_word

SPINS_PER_WORD = 32
SPINS_PER_RUN = 4
RUNS = 256
COLUMN = 2**64 // RUNS  # the words that share a low byte


class Spinner(NamedTuple):
    """An alias table: a word's low byte picks a run, kept if the other bits are below `keep`."""

    is_fair: bool
    keep: NDArray[np.int64]
    alias: NDArray[np.int64]  # the run that replaces one that is not kept


def make_spinner(top: Top) -> Spinner:
    """Build the alias table that gives each run of four faces its chance under this top."""
    words = [int(math.prod(faces) * 2**64) for faces in product(top, repeat=SPINS_PER_RUN)]
    words[words.index(max(words))] += 2**64 - sum(words)
    alias = list(range(RUNS))
    short = [run for run in alias if words[run] < COLUMN]
    rich = [run for run in alias if words[run] >= COLUMN]
    while short:
        run = short.pop()
        alias[run] = donor = rich[-1]
        words[donor] -= COLUMN - words[run]
        if words[donor] < COLUMN:
            short.append(rich.pop())
    return Spinner(top.is_fair, np.array(words), np.array(alias))


@step
def spin_word(spinner: Spinner, bits: Bits) -> int:
    """Spin the top 32 times, and return the faces as one word."""
    if spinner.is_fair:
        return int(np.int64(next_word(bits)))
    faces = 0
    for _ in range(SPINS_PER_WORD // SPINS_PER_RUN):
        word = next_word(bits)
        run = np.int64(word & np.uint64(RUNS - 1))
        swap = np.int64(word >> np.uint64(8)) >= spinner.keep[run]
        faces = faces << 8 | int(run + swap * (spinner.alias[run] - run))
    return faces
