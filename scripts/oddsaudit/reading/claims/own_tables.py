"""Reads back the tables that oddsaudit itself writes, in which only some columns hold claims."""

from collections.abc import Mapping

from oddsaudit.reading.claims.labels import Field
from oddsaudit.reading.claims.layout import Table
from oddsaudit.reading.formats.cells import Row, cell_at
from oddsaudit.reading.ledger import Ledger

_ESTIMATES = {"estimate": "simulated value", "exact": "exact value"}
# By the columns that tell a table: what its numbers are, as headers that are understood.
_CLAIMS: Mapping[tuple[str, ...], Mapping[str, str]] = {
    ("printed", "verdict"): {"printed": "printed", "se": "se"},
    ("estimate", "verdict"): _ESTIMATES,
    ("estimate", "runs"): _ESTIMATES,
    ("value", "method"): {
        "value": "exact value",
        "fraction": "exact value",
        "sd": "exact sd value",
        "tail": "exact tail probability",
    },
    ("printed", "holds"): {},
    ("test", "verdict"): {},
}
# The rows of these tests hold a statistic of their own, not a value of the metric.
TESTS_WITHOUT_VALUES = ("chi_square", "cdf_bound", "batch_spread", "batch_repeats")
_LONGEST_FRACTION = 4000


def adapt_own_table(table: Table, ledger: Ledger) -> None:
    """Rewrites a table that oddsaudit wrote, in place, so that it reads as the long form.

    Its columns of workings, such as p-values, are ignored. Any other table is left as it is.
    """
    header = {cell.text: cell for cell in table.head[-1]} if table.head else {}
    if not header.keys() >= {Field.GAME, Field.PARAMS, Field.METRIC}:
        return
    claims = next((found for names, found in _CLAIMS.items() if header.keys() >= set(names)), None)
    if claims is None:
        return
    # In a printed frame, the name of an empty column joins its neighbour's.
    names = {*Field, *claims} - {Field.RUNS}  # a series gives its games in all
    known = {text: [word for word in text.split() if word in names] for text in header}
    workings = [text for text in header if text and not known[text]]
    ledger.remarks.add(
        header[workings[0]], f"ignored the columns {', '.join(workings)}, as workings"
    )
    meanings = {text: claims.get(words[-1], words[-1]) for text, words in known.items() if words}
    meanings |= dict.fromkeys(workings, Field.IGNORE)
    table.head[-1] = tuple(c._replace(text=meanings.get(c.text, c.text)) for c in table.head[-1])
    for section in table.sections:
        if not claims:
            section.rows = []
        if test := header.get("test"):
            rows = section.rows
            section.rows = [
                r for r in rows if cell_at(r, test.column).text not in TESTS_WITHOUT_VALUES
            ]
        if "fraction" in claims and (fraction := header.get("fraction")):
            section.rows = [_without_cut_fraction(row, fraction.column) for row in section.rows]


def _without_cut_fraction(row: Row, column: int) -> Row:
    """Empties a row's fraction if it is cut off or too long to read; its decimal value remains."""
    cell = cell_at(row, column)
    if len(cell.text) <= _LONGEST_FRACTION and not cell.text.endswith("..."):
        return row
    return (*row[: column - 1], cell._replace(text=""), *row[column:])
