import sys

_INTERRUPTED = 130


def main() -> None:
    """Ctrl-C may come while the commands are still being imported."""
    try:
        from oddsaudit.cli import main as commands

        commands.main()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    main()
