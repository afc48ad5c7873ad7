"""The checks, checked: planted bugs must raise alarms, and clean simulations must not."""
