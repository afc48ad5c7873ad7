"""Which number of a metric's distribution is meant: its mean, a quantile, a tail, and so on."""

import re
from dataclasses import dataclass
from fractions import Fraction

TAILS = ("above", "at_least", "below", "at_most")
_QUANTILE = re.compile(r"q(\d{1,2}(\.\d{1,6})?)")


@dataclass(frozen=True, slots=True)
class Summary:
    """With no name: a chance or a mean, or with a `level` the chance of just that value."""

    name: str = ""  # or "sd", "median", "q90" and the like, or one of TAILS
    level: int | None = None

    def __post_init__(self) -> None:
        if self.name in TAILS:
            if self.level is None:
                raise ValueError(f"the summary {self.name} needs a level")
        elif self.name not in ("", "sd") and not self.share:
            known = ", ".join(("sd", "median", "q90 and the like", *TAILS))
            raise ValueError(f"a summary is one of {known}")
        elif self.name and self.level is not None:
            raise ValueError(f"the summary {self.name} takes no level")

    @property
    def share(self) -> Fraction | None:
        """For a quantile, the share of games that do not pass it."""
        found = _QUANTILE.fullmatch("q50" if self.name == "median" else self.name)
        return Fraction(found[1]) / 100 if found else None
