"""Reads the options by which a user says what a file means. They work alike in every command."""
