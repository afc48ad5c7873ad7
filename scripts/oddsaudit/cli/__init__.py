"""The `oddsaudit` command, one module for each subcommand."""
