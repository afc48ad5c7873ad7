"""Parses numbers as people type them, and words the errors in what they typed."""

import difflib
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from pydantic import BaseModel, PlainValidator, ValidationError

# Lengths are capped so that "1e999999999" is refused instead of computed.
_NUMBER = re.compile(
    r"[+-]?(\d{1,40}/\d{1,40}|(\d{1,40}\.?\d{0,40}|\.\d{1,40})(e[+-]?\d{1,2})?)",
    re.IGNORECASE | re.ASCII,
)
_MAX_DENOMINATOR = 10**20


def parse_number(given: object) -> Fraction:
    """Reads 7, "1e7", "10_000_000", 0.25 or "1/4" exactly, or raises ValueError.

    NaN and booleans are no numbers.
    """
    text = re.sub(r"(?<=\d)_(?=\d)", "", str(given).strip())
    if not _NUMBER.fullmatch(text) or re.search(r"/0+$", text):
        raise ValueError(f"must be a number, not {quote(given)}")
    return Fraction(text)


def parse_whole(given: object, low: int, high: int) -> int:
    """Reads a whole number from `low` to `high`, such as "1e7", or raises ValueError."""
    number = parse_number(given)
    if number.denominator != 1 or not low <= number <= high:
        raise ValueError(f"must be a whole number from {low:,} to {high:,}, not {given}")
    return int(number)


def whole(low: int, high: int) -> PlainValidator:
    """Returns a pydantic validator for a whole number from `low` to `high`."""
    return PlainValidator(lambda given: parse_whole(given, low, high))


def amount(low: float, high: float) -> PlainValidator:
    """Returns a pydantic validator for a Fraction from `low` to `high`."""
    least, most = Fraction(str(low)), Fraction(str(high))

    def parse(given: object) -> Fraction:
        number = parse_number(given)
        if not least <= number <= most:
            raise ValueError(f"must be from {write(least)} to {write(most)}, not {given}")
        if number.denominator > _MAX_DENOMINATOR:
            raise ValueError(f"may have at most 20 decimals, not {given}")
        return number

    return PlainValidator(parse)


def write(value: object) -> str:
    """Writes a value as text that reads back to the same value: 0.25, but 1/3."""
    if isinstance(value, Fraction):
        decimal = Decimal(value.numerator) / value.denominator
        return f"{decimal:f}" if Fraction(decimal) == value else str(value)
    return str(value)


def quote(given: object) -> str:
    """Quotes a user's value for a message: cut short, with control characters spelled out."""
    if given is None or given == "":
        return "empty"
    text = repr(given)
    return text if len(text) <= 60 else f"{text[:57]}..."


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Returns the message for a name that is none of `known`, with a suggestion or the choices."""
    choices = list(known)
    close = difflib.get_close_matches(str(name).lower()[:60], choices, n=1)
    advice = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(choices)}"
    return f"unknown {what} {quote(name)}; {advice if choices else f'there is no {what} to give'}"


def explain(
    error: ValidationError, model: type[BaseModel], noun: str, advice: str = ""
) -> list[str]:
    """Turns each problem in a pydantic error into a plain sentence.

    `noun` is what the model's fields are called, and `advice` follows a name that is none of them.
    """
    problems = []
    for detail in error.errors():
        name = str(detail["loc"][0]) if detail["loc"] else ""
        given = quote(detail["input"])
        match detail["type"]:
            case "extra_forbidden" | "invalid_key":
                problems.append(unknown(noun, name, model.model_fields) + advice)
            case "missing":
                problems.append(f"{name} is missing")
            case "value_error":
                problems.append(f"{name} {detail['ctx']['error']}".strip())
            case "literal_error":
                problems.append(f"{name} must be {detail['ctx']['expected']}, not {given}")
            case "bool_parsing" | "bool_type":
                problems.append(f"{name} must be true or false, not {given}")
            case "string_type" | "string_too_short":
                problems.append(f"{name} must be text, not {given}")
            case "dict_type":
                problems.append(f"{name} must hold lines of the form `key: value`, not {given}")
            case "list_type" | "tuple_type":
                problems.append(f"{name} must be a list, not {given}")
            case _:
                problems.append(f"{name}: {detail['msg'].lower()}, not {given}")
    return problems
