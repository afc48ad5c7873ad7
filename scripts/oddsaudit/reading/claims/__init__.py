"""From tables and text to claims."""
