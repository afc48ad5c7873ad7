"""A PDF holds glyphs and strokes, but no tables. These steps rebuild them:

runs.py      glyphs to runs of text on one line, with superscripts and fractions in their place
rows.py      runs to boxes (a cell or a paragraph), and boxes to rows
columns.py   a table's rows to its columns and merged cells
tables.py    rows to tables, headings and paragraphs, across pages
pages.py     the file to all of that

They rest on the order in which text is drawn, which in browsers, word processors and TeX is the
order of reading. Lengths are in points; y runs down, and an `em` is the size of the type.
"""
