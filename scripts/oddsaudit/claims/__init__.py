"""Published numbers: reading them, and judging them against exact values."""
