"""Is this formula right? docs/audit-an-article.md describes the syntax.

syntax.py      text to a tree that holds only arithmetic
arithmetic.py  the tree's value in fractions, within a budget of work
formula.py     a formula with the cases that it is claimed for
checking.py    its values against the exact ones; patterns.py says where they differ
outcome.py     the finding in words
latex.py       the tree as mathematics, which lines.py fits to a page
shipped.py     the articles' own formulas
"""
