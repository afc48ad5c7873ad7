"""Writes a table the ways that people save one, and a claim in a form that a test can spell."""

import csv
import io

import openpyxl

from oddsaudit.base.fields import write


def brief(reading):
    """Each claim as "old_maid pairs=4 dealer_wins 0.543", with a [seat] and a @level."""
    return [
        f"{claim.case.identity} {claim.key.metric}"
        + ("" if claim.key.seat is None else f"[{claim.key.seat}]")
        + (claim.summary and f" {claim.summary}")
        + ("" if claim.level is None else f"@{claim.level}")
        + f" {write(claim.printed.value)}"
        for claim in reading.claims
    ]


def separated(rows, separator, quoting=csv.QUOTE_MINIMAL):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(rows)
    return stream.getvalue()


def markdown(rows):
    header, *body = (f"| {' | '.join(row)} |\n" for row in rows)
    return header + "|" + "--:|" * len(rows[0]) + "\n" + "".join(body)


def aligned(rows):
    return "".join("  ".join((cell or "-").rjust(24) for cell in row) + "\n" for row in rows)


def workbook(**sheets):
    """A cell is a value, or a value with its number format."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for line, row in enumerate(rows, 1):
            for column, cell in enumerate(row, 1):
                value, number_format = cell if isinstance(cell, tuple) else (cell, None)
                written = sheet.cell(line, column, value)
                if number_format:
                    written.number_format = number_format
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()
