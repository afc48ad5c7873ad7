"""Tests simulations against exact values."""
