"""Reads the tables and the text of a file into claims. Start at `read_claims` in reader.py.

It takes these steps. Each works in one game's words (vocabulary.py, phrases.py, labels.py) and
with the user's options (options.py).

1. layout.py splits a grid into tables and lines of text, once for each game.
2. captions.py and prose.py read what the text says of each table; mentions.py, what it leaves open.
3. inference.py gives each table to the game that understands it best.
4. body.py labels each number by its column (header.py, key_rows.py) and its row (row_labels.py).
5. values.py reads the number, and quantities.py what it claims to be (cases.py, trials.py).
6. making.py makes the claim, with its scale (scales.py) and its error (uncertainty.py).
7. leftovers.py lists the numbers that were not used, with remedies (remedies.py, unnamed.py).

In the table below, "Players" is a *key*: its cells give the *setting* players=3 to their row.
Together with the header "Median spins" that makes the *label* of the 12, and a cell with its
label is an *entry*. The title is a *caption*, and gives coins=2. The *quantity* is what the 12
then claims to be: the median of `spins` for players=3 and coins=2.

    Dreidel with 2 coins each
    Players   Median spins
    3         12

What is wrong is a *problem*, for which the file is refused. What may be misread is a *doubt*, which
keeps a number from being refuted. What is not understood is listed as *not checked*.
"""
