"""Runs a rules file as a module, and says where in it something went wrong."""

import ast
import importlib.util
import io
import random
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import NoReturn

import numpy as np

from oddsaudit.base.errors import InputError
from oddsaudit.base.files import digest
from oddsaudit.base.terminal import say
from oddsaudit.base.wording import shortened
from oddsaudit.games.rules_file.snapshots import snapshot

USE_RNG = "take `rng` as an argument, and draw all chance from it, as in rng.choice(...)"
_MOST_PRINTED_LINES = 20
_RAN_OFF_THE_END = "__ran_off_the_end__"


class MisuseError(BaseException):
    """Says that the file used `rng` or `score` wrongly.

    Its own `except Exception` cannot hide it.
    """


# Whatever a user's code may raise, but for Ctrl-C.
FAULTS = Exception, SystemExit, MisuseError


@dataclass(frozen=True, eq=False)
class Script:
    """Holds a rules file that has been run, and watches over later calls of its code."""

    path: Path
    source: bytes
    module: ModuleType
    printed: "_Printed"
    first_globals: dict[str, object] = field(default_factory=dict)  # once it has been run

    @cached_property
    def code_hash(self) -> str:
        """Returns a hash of the code that comments, docstrings and layout do not change."""
        tree = ast.parse(self.source)
        for node in ast.walk(tree):
            if isinstance(body := getattr(node, "body", None), list):
                body[:] = [line for line in body if not _is_a_docstring(line)]
        return digest(_outline(tree))[:12]

    def refusal(self, error: BaseException, where: str = "") -> InputError:
        """Turns an exception into an InputError that quotes the user's line, not our frames."""
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == str(self.path)]
        cause = str(error) if isinstance(error, MisuseError) else f"{type(error).__name__}: {error}"
        if not lines:
            return InputError(f"{self.path.name}{where}: {shortened(cause, 500)}")
        text = importlib.util.decode_source(self.source).split("\n")[lines[-1] - 1].strip()
        place = f"{self.path.name}, line {lines[-1]} (`{shortened(text, 80)}`){where}"
        return InputError(f"{place}: {shortened(cause, 500)}")

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Guards a block that runs the file's code; every run of that code is in one.

        The code may not print among our output, wait for input, use a global generator or change a
        global.
        """
        before, users_input, sys.stdin = _global_generators(), sys.stdin, io.StringIO()
        try:
            with redirect_stdout(self.printed):
                yield
        except KeyboardInterrupt as stop:  # its loop may never end
            say(str(self.refusal(stop)).removesuffix(": KeyboardInterrupt: ") + ": stopped here")
            raise
        finally:
            sys.stdin = users_input
        if _global_generators() != before:
            raise InputError(
                f"{self.place_of_other_chance}: this uses a global generator; {USE_RNG}"
            )

        self.check_globals()

    def check_globals(self) -> None:
        """Raises InputError if a global is no longer as it was when the file had been run."""
        now = snapshot(self.module) if self.first_globals else {}
        for name in (name for name in now if now[name] != self.first_globals.get(name)):
            functions = (
                n for n in ast.walk(ast.parse(self.source)) if isinstance(n, ast.FunctionDef)
            )
            nodes = (node for function in functions for node in ast.walk(function))
            lines = [
                node.lineno for node in nodes if isinstance(node, ast.Name) and node.id == name
            ]
            raise InputError(
                f"{self.path.name}{f', line {min(lines)}' if lines else ''}: a call changes the "
                f"global {name}, which the solver cannot see. Keep all that changes in the state; "
                "draw only from `rng`, and remember results with functools.cache"
            )

    @property
    def place_of_other_chance(self) -> str:
        """Names the file, and its first line that seems to draw chance from outside `rng`."""
        tree = ast.parse(self.source)
        names = {"random", "secrets", "default_rng"}
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom) and "random" in ast.unparse(node):
                names |= {alias.asname or alias.name for alias in node.names}
        calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
        called = ((call.lineno, ast.unparse(call.func).split(".")) for call in calls)
        lines = [line for line, path in called if path[0] != "rng" and names.intersection(path)]
        return f"{self.path.name}, line {min(lines)}" if lines else self.path.name


def run_script(path: Path, source: bytes) -> Script:
    """Runs a rules file's source as a module.

    Raises InputError if the file is no Python, imports what it may not, or fails.
    """
    try:
        tree = ast.parse(source, str(path))
        _check_imports(tree, path)
        code = compile(_with_guarded_ends(tree), str(path), "exec", dont_inherit=True)
    except SyntaxError as error:
        line = f", line {error.lineno}" if error.lineno else ""
        advice = "; save it as UTF-8" if re.search("decode|null bytes|UTF-8", error.msg) else ""
        raise InputError(
            f"{path.name}{line}: this is not valid Python: {error.msg}{advice}"
        ) from None
    except (RecursionError, MemoryError):
        raise InputError(f"{path.name}: this is nested too deeply for Python") from None
    # Dataclasses look their module up by its name.
    module = sys.modules[f"rules of {path.stem}"] = ModuleType(f"rules of {path.stem}")
    vars(module)[_RAN_OFF_THE_END] = _ran_off_the_end
    script = Script(path, source, module, _Printed(path.name))
    with script.watched():
        try:
            exec(code, vars(module))
        except FAULTS as error:
            raise script.refusal(error) from None
    script.first_globals.update(snapshot(module))
    return script


def _check_imports(tree: ast.Module, path: Path) -> None:
    """Raises InputError if the file imports anything but installed libraries.

    A history keeps the file alone, so its own bytes must be the whole game.
    """
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            is_from = isinstance(node, ast.ImportFrom)
            names = [getattr(node, "module", "")] if is_from else [a.name for a in node.names]
            if getattr(node, "level", 0) or any(_is_not_a_library(name, path) for name in names):
                raise InputError(
                    f"{path.name}, line {node.lineno}: a rules file may import installed "
                    "libraries, but nothing from beside it or from oddsaudit; copy that code in"
                )


def _is_not_a_library(name: str, path: Path) -> bool:
    """Tells whether importing `name` would reach oddsaudit, or a file beside the rules file."""
    package = name.partition(".")[0]
    is_beside = path.with_name(f"{package}.py").exists() or path.with_name(package).is_dir()
    if package == "oddsaudit" or not is_beside:
        return package == "oddsaudit"
    found = importlib.util.find_spec(package)
    folder = path.absolute().parent
    return not (found and found.origin) or folder in Path(found.origin).absolute().parents[:2]


def _with_guarded_ends(tree: ast.Module) -> ast.Module:
    """Adds a last line to `start` and `turn` that refuses a branch with no `return`.

    Otherwise a forgotten `return` would quietly end the game.
    """
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    if any(function.name == "turn" for function in functions):
        for function in (each for each in functions if each.name in ("start", "turn")):
            (guard,) = ast.parse(f"{_RAN_OFF_THE_END}({function.name!r})").body
            for node in ast.walk(guard):
                ast.copy_location(node, function)
            function.body.append(guard)
    return tree


def _ran_off_the_end(function: str) -> NoReturn:
    raise MisuseError(
        f"{function} reached its end without a `return`. Return the next state, or write "
        "`return None` where the game is over"
    )


def _is_a_docstring(line: ast.stmt) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)


def _outline(node: object) -> object:
    """Turns a syntax tree into plain data, without the empty fields that vary between Pythons."""
    if isinstance(node, ast.AST):
        fields = (field for field in ast.iter_fields(node) if field[1] not in (None, []))
        return [type(node).__name__, {name: _outline(value) for name, value in fields}]
    return list(map(_outline, node)) if isinstance(node, list) else repr(node)


def _global_generators() -> object:
    """Returns the states of Python's and NumPy's global random generators."""
    _, words, position, *_ = np.random.get_state()
    return random.getstate(), np.asarray(words).tobytes(), position


class _Printed(io.TextIOBase):
    """Passes a file's first printed lines on to standard error. Its turns run very often."""

    def __init__(self, name: str) -> None:
        self._name, self._lines, self._unfinished = name, 0, ""

    def write(self, text: str) -> int:
        if self._lines <= _MOST_PRINTED_LINES:
            *lines, self._unfinished = (self._unfinished[:200] + text).split("\n")
            for line in lines[: _MOST_PRINTED_LINES + 1 - self._lines]:
                self._lines += 1
                is_last = self._lines > _MOST_PRINTED_LINES
                say(f"{self._name}: {'(the rest is not shown)' if is_last else shortened(line)}")
        return len(text)
