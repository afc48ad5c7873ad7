"""Writes an option for a message, so that the user can paste it into a shell."""

import shlex


def as_typed(option: str, value: str) -> str:
    """Returns the option with its value in quotation marks, such as `--column 'len=spins'`."""
    if "'" in value and not set(value) & set('"$`\\!'):
        return f'{option} "{value}"'
    quoted = shlex.quote(value)
    return f"{option} '{value}'" if quoted == value else f"{option} {quoted}"
