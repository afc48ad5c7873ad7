"""Applies Holm's correction, which keeps a family's chance of any false alarm below its level."""

import gc
from collections.abc import Sequence


def holm(p_values: Sequence[float]) -> list[float]:
    """Returns the p-values after Holm's correction, in the order given."""
    # One NaN would corrupt all the others without a word.
    if not all(0 <= p <= 1 for p in p_values):
        raise ValueError("a p-value must be a number from 0 to 1")
    if not p_values:
        return []
    from statsmodels.stats.multitest import multipletests  # slow to import

    # statsmodels collects garbage on each call, at a cost that grows with the whole heap.
    gc.freeze()
    try:
        adjusted = multipletests(p_values, method="holm")[1]
    finally:
        gc.unfreeze()
    return [float(p) for p in adjusted]
