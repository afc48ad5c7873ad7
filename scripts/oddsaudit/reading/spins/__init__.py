"""Reads what a real top showed, as a table of counts or a log of spins, into counts of its faces.

Start at `read_spins` in reader.py. It returns what counts.py defines, by these steps:

stated.py      --column renames headers and labels (faces.py and labels.py know the words)
across.py      a column for each face gives each top's cells
down.py        a column of faces (columns.py) is a log, or gives each top's cells (tallies.py)
margins.py     rows that only add up other tops are checked and left out
top_cells.py   a top's cells, which may be shares and totals, give its counts

sheet.py collects the tops and the problems on the way. remedies.py advises if no face is found.
"""
