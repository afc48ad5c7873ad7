"""Reads logs, which have one record for each game, into what the tests need.

`sources` opens a log as batches of rows, from `text`, `object_lines` or `objects`. `layout` learns
what each column holds, `splitting` which case each row is of, `values` parses the cells, and
`reader` adds them up in the classes of `outcomes`. A log is streamed, so its size costs no memory.
"""
