"""Checks published claims about games of chance against exact values and simulation.

The public interface is the names in `__all__`; docs/python.md describes them.
"""

from typing import TYPE_CHECKING

from oddsaudit.base.errors import InputError
from oddsaudit.base.version import __version__

if TYPE_CHECKING:
    from oddsaudit.api import audit, check, exact, formula, simulate

__all__ = ["InputError", "__version__", "audit", "check", "exact", "formula", "simulate"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Loaded on first use: a simulation job must not pay for importing pandas."""
        if name not in __all__:
            raise AttributeError(f"module 'oddsaudit' has no attribute {name!r}")
        from oddsaudit import api

        return getattr(api, name)
