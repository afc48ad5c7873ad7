"""Turns a file of any format into grids: rows of cells that know their places. It knows no game.

Start at `read_grids` in grid.py, which tells the format and calls its reader.

cells.py, spans.py, limits.py   what all readers make: cells and grids, merged cells, their limits
opening.py, decoding.py         a path or a stream to bytes, and bytes to text
splitting.py, lines.py          CSV, Markdown and tables aligned with spaces
records.py, frames.py           JSON and DataFrames, laid out by headed.py
workbook.py, open_sheets.py     .xlsx and .ods, with archives.py, sheets.py and number_formats.py
documents/                      HTML, notebooks, Word, LaTeX, PDF and pasted pages
"""
