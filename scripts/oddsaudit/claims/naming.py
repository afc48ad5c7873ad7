"""Words for which number a row of the audit is about."""

from collections.abc import Mapping
from typing import Any


def name_quantity(row: Mapping[str, Any], metric: str) -> str:
    """Such as "winnings, seat 2" or "chance of turns = 3". `metric` is what to call it."""
    quantity = metric if row["level"] is None else f"chance of {metric.lower()} = {row['level']}"
    return quantity if row["seat"] is None else f"{quantity}, seat {row['seat']}"


def name_number(row: Mapping[str, Any]) -> str:
    return f"{row['params']}, {name_quantity(row, row['metric'])}"
