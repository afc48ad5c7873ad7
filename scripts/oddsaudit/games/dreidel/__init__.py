"""One round of dreidel, with money that divides without limit."""
