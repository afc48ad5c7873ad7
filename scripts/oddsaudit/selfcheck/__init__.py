"""Checks our own tests: planted bugs must raise alarms, and clean simulations must not."""
