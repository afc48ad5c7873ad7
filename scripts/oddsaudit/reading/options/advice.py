"""Writes an option for a message, so that the user can paste it into a shell."""

import shlex


def as_typed(option: str, value: str) -> str:
    """Returns the option with its value in quotation marks, such as `--column 'len=spins'`."""
    return f"{option} {shell_quoted(value)}"


def shell_quoted(value: str) -> str:
    """Puts the value in quotation marks that a shell takes off again, even if it needs none."""
    if "'" in value and not set(value) & set('"$`\\!'):
        return f'"{value}"'
    quoted = shlex.quote(value)
    return f"'{value}'" if quoted == value else quoted
