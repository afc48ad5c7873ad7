"""BiCGSTAB for x = right + M·x, with sums that come out the same on every machine.

SciPy's takes its dot products from BLAS, whose last digits change with the number of threads and
with the processor. A build's tables would then depend on where its jobs ran.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel

Floats = NDArray[np.float64]
Multiply = Callable[[Floats, Floats], None]  # writes M·x into its second argument

_MOST_STEPS = 100_000  # after which it has stalled
_LEAST_COSINE = 0.7  # Sleijpen and van der Vorst's safeguard
_LEAST_OVERLAP = 1e-12  # a smaller overlap is rounding error, so BiCGSTAB restarts


def approximate(multiply: Multiply, right: Floats, shrink: float) -> Floats:
    """Finds an x whose residual is `shrink` times that of x = 0. It stops early on a breakdown."""
    x, direction_image, left_image = (np.zeros_like(right) for _ in range(3))
    left, direction = right.copy(), right.copy()  # `left` is the residual
    first_size = overlap = _dot(right, right)
    for _ in range(_MOST_STEPS):
        multiply(direction, direction_image)
        stride = _ratio(overlap, _subtract_from(direction, direction_image, right)[0])
        size, _ = _advance(x, left, stride, direction, direction_image, right)
        multiply(left, left_image)
        damping = _damping(size, *_subtract_from(left, left_image, left))
        earlier = overlap
        size, overlap = _advance(x, left, damping, left, left_image, right)
        turn = _ratio(overlap * stride, earlier * damping)
        broken_down = not turn or abs(overlap) < _LEAST_OVERLAP * math.sqrt(size * first_size)
        if size <= shrink * shrink * first_size or broken_down:
            break
        _redirect(direction, left, turn, damping, direction_image)
    return x


def _damping(size: float, along: float, image_size: float) -> float:
    """BiCGSTAB's ω: the step that shrinks the residual most, kept away from 0, where it stalls."""
    least = _LEAST_COSINE * math.sqrt(image_size * size)
    return _ratio(math.copysign(max(abs(along), least), along), image_size)


def _ratio(above: float, below: float) -> float:
    return above / below if below else 0.0


@kernel
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@kernel
def _subtract_from(x: Floats, image: Floats, other: Floats) -> tuple[float, float]:
    """Turn M·x into x − M·x. Returns its dot products with `other` and with itself."""
    along = size = 0.0
    for i in range(len(x)):
        image[i] = difference = x[i] - image[i]
        along += difference * other[i]
        size += difference * difference
    return along, size


@kernel
def _advance(
    x: Floats, left: Floats, stride: float, direction: Floats, image: Floats, other: Floats
) -> tuple[float, float]:
    """Move x along `direction`. Returns the new residual's dot products with itself and `other`."""
    size = along = 0.0
    for i in range(len(x)):
        x[i] += stride * direction[i]
        left[i] = residual = left[i] - stride * image[i]
        size += residual * residual
        along += residual * other[i]
    return size, along


@kernel
def _redirect(direction: Floats, left: Floats, turn: float, damping: float, image: Floats) -> None:
    for i in range(len(direction)):
        direction[i] = left[i] + turn * (direction[i] - damping * image[i])
