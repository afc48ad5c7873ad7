"""Reads articles, in which tables stand among headings and prose.

Each format has a reader that gives the same blocks (blocks.py), with markup as text (marks.py):

web.py        HTML, with web_text.py for a line's markup and styles.py for CSS
notebook.py   Jupyter notebooks, by way of HTML
word.py       Word
pasted.py     a page copied from a browser, with one cell to a line
latex/, pdf/  LaTeX and PDF

captions.py then gives each table its captions, and outline.py makes grids of the blocks.
"""
