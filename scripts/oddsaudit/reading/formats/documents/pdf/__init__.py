"""Reads PDF, which holds glyphs and strokes but no tables. Start at `read_pdf` in pages.py.

runs.py      glyphs to runs of text on one line, with superscripts and fractions in their place
rows.py      runs to boxes (a cell or a paragraph), and boxes to rows
columns.py   a table's rows to its columns and merged cells
groups.py    the columns under each header of a group, where no rule shows them
tables.py    rows to tables, headings and paragraphs, across pages
pages.py     the file to all of that

These steps rest on the order in which text is drawn, which in browsers, word processors and
TeX is the order of reading. Lengths are in points; y runs down, and an `em` is the size of the
type. A rule is a line that is drawn on the page.
"""
