"""Finds what a LaTeX table's column types, and the options of siunitx, do to its numbers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal

from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import tagged
from oddsaudit.reading.formats.documents.latex.macros import Macro, Tokens

_JOINT = re.compile(r"[.,]|\$?(?:\\[,;]|\{\})?\\pm ?(?:\\[,;]|\{\})?\$?")
_OPTION = re.compile(r"([\w-]+)\s*(?:=\s*(\{[^{}]*\}|[^,]*))?")
_HARMLESS_OPTION = re.compile(
    r"(table-(?!auto|omit)|group|detect|input|range|list|reset|text|math|retain|per|unit|tight).*"
    r"|.*(font|color|marker|product|units|separator|uncertainty(-mode)?)|mode|locale|parse-numbers"
    r"|round-precision|round-integer-to-decimal|(add|print|allow|bracket)-.*"
)
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


@dataclass
class ColumnType:
    """Holds what a table's specification, such as ">{$}l S r", says about one of its columns."""

    before: str = ""  # the markup of >{…}
    after: str = ""  # and of <{…}
    is_math: bool = False
    options: str | None = None  # of siunitx, in an S column
    joint: str = ""  # the sign that joins it to the next column in one number, as in r@{.}l


def column_types(source: str, defined: Mapping[str, Macro], name: str) -> list[ColumnType]:
    r"""Parses a table's specification, such as "l*{3}{S}", into a type for each column.

    `defined` holds the document's own types, from \newcolumntype.
    """
    tokens, columns, before = Tokens(source, name), list[ColumnType](), ""
    while sign := "".join(tokens.argument()):
        if sign in defined:
            tokens.expand(defined[sign])
        elif sign == "*":
            count, repeated = "".join(tokens.argument()).strip(), tokens.argument()
            for _ in range(int(count[:9]) if count.isdecimal() else 1):
                tokens.put_back(repeated)
        elif sign in ("<", ">", "@", "!"):
            markup = "".join(tokens.argument())
            if sign == ">":
                before += markup
            elif sign == "<" and columns:
                columns[-1].after += markup
            elif columns and _JOINT.fullmatch(markup):
                columns[-1].joint = " ± " if "pm" in markup else markup
        elif sign.isalpha():
            options = "".join(tokens.optional() or ())
            columns.append(ColumnType(before, options=options if sign == "S" else None))
            limits.COLUMNS.check(len(columns), name)
            before = ""
            while tokens.starts_with("{"):
                tokens.argument()
    return columns


def as_siunitx_prints(number: str, options: str) -> str:
    """Returns the number as siunitx prints it with these options, such as "round-mode=places".

    The number is tagged if an option may change it in a way that is not understood.
    """
    given = {key: value.strip("{} \n") for key, value in _OPTION.findall(options)}
    mode, digits = given.pop("round-mode", "none"), given.get("round-precision", "2")
    if others := [key for key in given if not _HARMLESS_OPTION.fullmatch(key)]:
        return tagged(f"siunitx's {others[0]}", number)
    if mode in ("none", "off") or number.strip().isdecimal():  # versions differ on whole numbers
        return number
    plain = re.fullmatch(r"\s*([-+]?\d{0,30}\.\d{1,99})(\D*)", number)
    if not (plain and mode in ("places", "figures") and re.fullmatch(r"\d\d?", digits)):
        return tagged("siunitx's round-mode", number)
    value = Decimal(plain[1])
    places = int(digits) - (value.adjusted() + 1 if mode == "figures" else 0)
    if places < 0:
        return tagged("siunitx's round-mode", number)
    # The zeros that it would add are padding, and no claim.
    places = min(places, len(plain[1].partition(".")[2]))
    return f"{_ROUNDING.quantize(value, Decimal(1).scaleb(-places)):f}{plain[2]}"
