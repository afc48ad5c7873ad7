"""Tests, intervals and multiplicity: numbers in, numbers out, no game known."""
