"""Logs of games, one record for each, streamed into what the tests need."""
