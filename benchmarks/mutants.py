"""Makes the mutants of a module with mutmut, and tries each against the tests that reach it.

pytest collects and runs the tests once. Each mutant then gets a fork of that warm process, in which
its code takes the place of the function's own. So decorated functions are mutated like all others.
"""

import ast
import difflib
import gc
import importlib
import os
import resource
import signal
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import getsource
from types import FunctionType

import libcst
import pytest
from _pytest.runner import runtestprotocol
from mutmut.mutation.file_mutation import MutationVisitor, deep_replace
from mutmut.mutation.mutators import mutation_operators
from mutmut.mutation.pragma_handling import IgnoredCode

from oddsaudit.base.files import digest

_TOOL = 4  # a free slot of sys.monitoring
_TIMES_SLOWER, _SPARE_SECONDS = 5, 3  # of CPU time, after which a test counts as endless
_MOST_BYTES = 8 << 30


@dataclass(frozen=True)
class Mutant:
    """One small change to one function."""

    function: FunctionType
    original: libcst.Module  # the function alone; a method is inside an otherwise empty class
    old: libcst.CSTNode
    new: libcst.CSTNode
    name: str  # stays the same until the function changes

    @cached_property
    def source(self) -> str:
        mutated = deep_replace(self.original, self.old, self.new)
        return libcst.ensure_type(mutated, libcst.Module).code

    def install(self) -> None:
        scope = dict(self.function.__globals__)
        exec(f"from __future__ import annotations\n{self.source}", scope)
        owner, _, name = self.function.__code__.co_qualname.rpartition(".")
        mutated = vars(scope[owner])[name] if owner else scope[name]
        for part in "__code__", "__defaults__", "__kwdefaults__":
            setattr(self.function, part, getattr(mutated, part))

    def __str__(self) -> str:
        lines = difflib.ndiff(self.original.code.splitlines(), self.source.splitlines())
        changed = (f"{line[0]} {line[1:].strip()}" for line in lines if line[0] in "+-")
        return "\n  ".join([self.name, *changed])


def mutants_of(module_name: str) -> Iterator[Mutant]:
    """All that mutmut makes of the module's functions and methods. No pragma excludes any."""
    module = importlib.import_module(module_name)
    functions = {
        each.__code__.co_qualname: each
        for each in gc.get_objects()
        if type(each) is FunctionType and each.__code__.co_filename == module.__file__
    }
    for name, source in _functions_in(getsource(module)):
        wrapper = libcst.MetadataWrapper(libcst.parse_module(source))
        visitor = MutationVisitor(mutation_operators, IgnoredCode(set(), set(), set()))
        wrapper.visit(visitor)
        for number, change in enumerate(visitor.mutations, 1):
            label = f"{module_name}:{name} {digest(source)[:8]} {number}"
            old, new = change.original_node, change.mutated_node
            yield Mutant(functions[name], wrapper.module, old, new, label)


def _functions_in(source: str) -> Iterator[tuple[str, str]]:
    """The name and source of each, without the decorators for which mutmut would pass it over."""
    for node in ast.parse(source).body:
        owner = node.name if isinstance(node, ast.ClassDef) else None
        for function in node.body if isinstance(node, ast.ClassDef) else [node]:
            if isinstance(function, ast.FunctionDef):
                function.decorator_list = []
                if owner:
                    alone = ast.ClassDef(owner, [], [], [function], [], [])
                    yield f"{owner}.{function.name}", ast.unparse(alone)
                else:
                    yield function.name, ast.unparse(function)


class Trial:
    """A pytest plugin that tells `record` of each mutant, and whether a test killed it."""

    def __init__(
        self,
        modules: Sequence[str],
        skipped: Container[str],
        record: Callable[[Mutant, bool], None],
    ) -> None:
        self._modules, self._skipped, self._record = modules, skipped, record
        self._seconds: dict[pytest.Item, float] = {}

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.testsfailed:
            pytest.exit("the tests cannot be collected", 1)
        mutants = [mutant for module in self._modules for mutant in mutants_of(module)]
        tests_of = self._callers(session.items, {each.function for each in mutants})
        gc.freeze()  # or each fork would copy all memory as it collects
        if failed := self._first_failure(session.items, None):
            pytest.exit(f"{failed.nodeid} fails when it is run again", 1)
        for mutant in mutants:
            tests = tests_of[mutant.function]
            if mutant.name in self._skipped:
                self._record(mutant, True)
                continue
            if killer := self._first_failure(tests, mutant):
                tests.sort(key=lambda test: test is not killer)  # it is likely to kill the next too
            self._record(mutant, killer is not None)
        return True

    def _callers(
        self, tests: Sequence[pytest.Item], functions: set[FunctionType]
    ) -> dict[FunctionType, list[pytest.Item]]:
        """Runs all the tests, to find those that call each function. The quickest come first."""
        # By the code's id, since alike functions of two modules have equal code.
        callers: dict[int, set[pytest.Item]] = defaultdict(set)
        event = sys.monitoring.events.PY_START
        sys.monitoring.use_tool_id(_TOOL, "mutants")
        sys.monitoring.register_callback(_TOOL, event, lambda code, _: callers[id(code)].add(test))
        for function in functions:
            sys.monitoring.set_local_events(_TOOL, function.__code__, event)
        for test in tests:
            start = time.process_time()
            if not _passes(test):
                pytest.exit(f"{test.nodeid} fails without a mutant", 1)
            self._seconds[test] = time.process_time() - start
        sys.monitoring.register_callback(_TOOL, event, None)
        return {
            f: sorted(callers[id(f.__code__)], key=self._seconds.__getitem__) for f in functions
        }

    def _first_failure(
        self, tests: Sequence[pytest.Item], mutant: Mutant | None
    ) -> pytest.Item | None:
        """Runs the tests in a fork. One that does not end has failed."""
        begun, notes = os.pipe()
        if not (child := os.fork()):
            try:
                resource.setrlimit(resource.RLIMIT_AS, (_MOST_BYTES, _MOST_BYTES))
                if mutant:
                    mutant.install()
                for test in tests:
                    seconds = _SPARE_SECONDS + _TIMES_SLOWER * self._seconds[test]
                    signal.setitimer(signal.ITIMER_PROF, seconds)
                    signal.setitimer(signal.ITIMER_REAL, 10 * seconds)
                    os.write(notes, b".")
                    if not _passes(test):
                        os._exit(1)
                os._exit(0)
            finally:
                os._exit(1)
        os.close(notes)
        _, status = os.waitpid(child, 0)
        with os.fdopen(begun, "rb", buffering=0) as pipe:
            count = len(pipe.read(1 << 16))
        if status and not count:
            pytest.exit(f"this mutant could not be installed: {mutant}", 1)
        return tests[count - 1] if status else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """Says only whether it failed: to write out a traceback takes longer than most tests."""
        has_failed = call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception)
        outcome = "failed" if has_failed else "skipped" if call.excinfo else "passed"
        why = ("", 0, "") if outcome == "skipped" else None
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, outcome, why, call.when)  # type: ignore[arg-type]


def _passes(test: pytest.Item) -> bool:
    return not any(report.failed for report in runtestprotocol(test, log=False))
