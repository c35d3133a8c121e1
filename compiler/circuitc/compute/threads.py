"""Spreads work over the cores. `NUMBA_NUM_THREADS` sets how many."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import numba

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    return numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Results keep the order of the items, so they do not depend on the number of threads."""
    items = list(items)
    if min(len(items), cores()) < 2:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(cores())
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def beside(work: Callable[[], Result]) -> Iterator[Future[Result]]:
    """Run something that mostly waits, such as another program, while the caller goes on."""
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(work)
