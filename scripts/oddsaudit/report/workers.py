"""Does slow parts of a report in other processes, while the first one lays out the pages."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from threading import Thread
from typing import Any

Maker = Callable[[], Any]

_WORKERS = 2  # more would gain little, as one process lays out the PDF
_makers: list[Maker] = []  # in a worker


@contextmanager
def in_workers(makers: Sequence[Maker]) -> Iterator[list[Future[Any]]]:
    """Calls the makers in other processes, in this order, and yields their future results.

    The workers are forked, so they have the makers and all their data without pickling or imports.
    """
    pool = ProcessPoolExecutor(_WORKERS, multiprocessing.get_context("fork"), _start, (makers,))
    try:
        yield [pool.submit(_make, index) for index in range(len(makers))]
    finally:
        pool.shutdown(cancel_futures=True)


def _start(makers: Sequence[Maker]) -> None:
    """Readies a worker, which ends silently on a signal and never outlives its parent."""
    _makers.extend(makers)
    os.nice(5)  # the parent has the most to do, so it keeps a core to itself
    for order in signal.SIGINT, signal.SIGTERM:
        if signal.getsignal(order) != signal.SIG_IGN:
            signal.signal(order, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _make(index: int) -> Any:
    return _makers[index]()
