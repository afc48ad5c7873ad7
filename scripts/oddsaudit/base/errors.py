"""The two ways a command can fail without it being a bug."""


class InputError(ValueError):
    """The user's input is wrong. `problems` holds every cause, in plain words."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = tuple(dict.fromkeys(problems))

    def __str__(self) -> str:
        return "\n".join(self.problems)


class RunError(RuntimeError):
    """The input is fine but the work could not be done: a missing library, a damaged file."""
