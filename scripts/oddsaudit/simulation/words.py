"""NumPy's SFC64 generator, stepped inside compiled kernels.

Asking NumPy for a word is an indirect call, which costs several times the arithmetic and would
take most of a fast kernel's time. A test holds these words equal to NumPy's own.
"""

import numpy as np
from numpy import uint64 as u64
from numpy.typing import NDArray

from oddsaudit.base.compiled import step

Words = NDArray[u64]
Bits = NDArray[u64]  # the generator's state
_State = tuple[u64, u64, u64, u64]


def bits_from(rng: np.random.Generator) -> Bits:
    """The state of a new SFC64 generator, seeded by `rng`."""
    generator = np.random.SFC64(rng.bit_generator.random_raw(4))
    return np.array(generator.state["state"]["state"], u64)


@step
def next_word(bits: Bits) -> u64:
    """The next 64 random bits."""
    word, (bits[0], bits[1], bits[2], bits[3]) = _advance((bits[0], bits[1], bits[2], bits[3]))
    return word


@step
def fill(words: Words, bits: Bits) -> None:
    """Fill an array with random words: faster than one by one, as the state stays in registers."""
    state = bits[0], bits[1], bits[2], bits[3]
    for i in range(len(words)):
        words[i], state = _advance(state)
    bits[0], bits[1], bits[2], bits[3] = state


@step
def fill_abreast(words: Words, states: Bits) -> None:
    """Fill an array in one vectorised loop: each word has a generator, a column of `states`."""
    for i in range(len(words)):
        words[i], state = _advance((states[0, i], states[1, i], states[2, i], states[3, i]))
        states[0, i], states[1, i], states[2, i], states[3, i] = state


@step
def _advance(state: _State) -> tuple[u64, _State]:
    """Take one step of SFC64, and return the word and the new state."""
    a, b, c, counter = state
    word = a + b + counter
    rotated = c << u64(24) | c >> u64(40)
    return word, (b ^ b >> u64(11), c + (c << u64(3)), rotated + word, counter + u64(1))
