"""Grids in a form that a test can spell."""

import io

from oddsaudit.reading.formats.grid import read_grids


def grids_in(content):
    return read_grids(io.BytesIO(content.encode() if isinstance(content, str) else content))


def lines(grid):
    """Each row as "a|b|c", with ^ before a merged cell's repeats."""
    return ["|".join("^" * cell.spanned + cell.text for cell in row) for row in grid.rows]


def only_table(content):
    (grid,) = (grid for grid in grids_in(content) if grid.rows)
    return lines(grid)


def texts(cells):
    return [cell.text for cell in cells]
