import gc
import os
import sys

_INTERRUPTED = 130


def main() -> None:
    """Ctrl-C may come while the commands are still being imported."""
    _fix_hash_seed()
    gc.set_threshold(100_000)  # imports and tables make many objects, and little garbage
    try:
        from oddsaudit.cli import main as commands

        commands.main()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _fix_hash_seed() -> None:
    """Starts again if a rules file is named, so that its sets of strings always have one order."""
    if os.getenv("PYTHONHASHSEED") != "0" and any(w.lower().endswith(".py") for w in sys.argv[1:]):
        os.execve(
            sys.executable,
            [sys.executable, *sys.orig_argv[1:]],
            os.environ | {"PYTHONHASHSEED": "0"},
        )


if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # the working folder, where a student's random.py must not be imported
    main()
