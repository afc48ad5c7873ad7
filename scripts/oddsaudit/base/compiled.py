"""Numba's decorators, with a disk cache that cannot go stale or cross between processors.

Numba checks only the file that defines a function, not the helpers that it inlines, and two
machines that share a cache folder can overwrite each other's entries. So the folder is named by
the source hash and the processor.
"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from oddsaudit.base.caches import cache_root
from oddsaudit.base.files import digest
from oddsaudit.base.fingerprint import code_hash

Function = TypeVar("Function", bound=Callable[..., Any])


class _HealingCache(FunctionCache):  # type: ignore[misc]
    """Numba's disk cache, made to compile again where an entry is damaged or the disk is full."""

    def load_overload(self, signature: object, context: object) -> object:
        try:
            # Numba's own method first imports its whole compiler, and SciPy's linear algebra with
            # it. That is a third of a short job, and compiled code needs only the runtime.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    compiled = numba.njit(error_model="numpy")(function)
    folder = _cache_folder(function.__module__)
    if folder:
        users_setting, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled._cache = _HealingCache(function)  # in place of enable_caching()
        finally:
            numba.config.CACHE_DIR = users_setting
    return cast(Function, compiled)


def step(function: Function, **options: bool) -> Function:
    """Compile a helper that only kernels call, to be inlined into them."""
    options |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


def lean_step(function: Function) -> Function:
    """Compile a step that makes no array, without counting references to the arrays it is given.

    Numba cannot always remove those counts, and they can cost more than the step's own work.
    """
    return step(function, _nrt=False)


@cache
def _cache_folder(module: str) -> Path | None:
    """Makes the folder for a module's compiled code, named by its source and this machine.

    Returns None where nothing can be written. The kernels are then compiled on every run.
    """
    if not module.startswith("oddsaudit."):
        return None
    try:
        folder = cache_root() / "kernels" / f"{code_hash(module)}-{_machine_hash()}"
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    return folder if os.access(folder, os.W_OK) else None


def _machine_hash() -> str:
    """A hash of the processor, Numba and Python, on which compiled code depends."""
    processor = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    overrides = numba.config.CPU_NAME, numba.config.CPU_FEATURES
    return digest([processor, overrides, numba.__version__, sys.version])[:12]
