"""From tables to counts of a top's faces."""
