"""The PDF and HTML pages."""
