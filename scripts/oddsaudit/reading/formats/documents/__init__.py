"""Articles. Each format is read into blocks, and outline.py makes grids of those."""
