"""LaTeX is read in these steps. TeX is never run, and no other file is included.

macros.py    the source, with its own macros expanded and the branches that it skips left out
reader.py    that source to headings, paragraphs and tables
text.py      a paragraph's or a cell's markup to text
columns.py   what a table's column types and siunitx do to its numbers
"""
