"""Runs jobs on local cores or on a Dask cluster. A job that kills its worker stops no other."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from circuitc.errors import InputError, MissingProgramError

Jobs = Mapping[str, tuple[Any, ...]]
"""The arguments of each call, by name."""
Results = Iterator[tuple[str, Any]]
"""Each job's name with what it returned, or with the exception that ended it."""

_THREAD_LIMITS = ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_CONNECT_SECONDS = 10


def on_cores(work: Callable[..., Any], jobs: Jobs, processes: int | None = None) -> Results:
    """Each process is a pool of its own, since a pool that loses one fails all its jobs."""
    from joblib import cpu_count

    processes = min(processes or cpu_count(), len(jobs))
    threads = max(1, cpu_count() // max(1, processes))
    waiting = list(jobs)[::-1]
    running: dict[Future, tuple[str, ProcessPoolExecutor]] = {}
    idle: list[ProcessPoolExecutor] = []
    try:
        while waiting or running:
            while waiting and len(running) < processes:
                name, pool = waiting.pop(), idle.pop() if idle else _process(threads)
                running[pool.submit(work, *jobs[name])] = name, pool
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                name, pool = running.pop(future)
                if isinstance(future.exception(), BrokenProcessPool):
                    yield name, RuntimeError("its process died, perhaps for lack of memory")
                    continue
                idle.append(pool)
                yield name, future.exception() or future.result()
    finally:
        for pool in [*idle, *(pool for _, pool in running.values())]:
            pool.shutdown(wait=not running, cancel_futures=True)


def _process(threads: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start, (threads,))


def _start(threads: int) -> None:
    """Keep to a share of the cores, and end when the sweep does, even if it is killed."""
    for limit in _THREAD_LIMITS:
        os.environ.setdefault(limit, str(threads))

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def on_cluster(work: Callable[..., Any], jobs: Jobs, address: str) -> Results:
    """The scheduler hands a dead worker's jobs to another."""
    try:
        from dask import delayed
        from distributed import Client, as_completed
    except ImportError:
        raise MissingProgramError(
            "--scheduler needs Dask; install circuitc with its `cluster` extra"
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler {address}: no Dask scheduler answers ({error})") from None
    with client:
        # As nodes of the graph, shared arguments travel once and outlive a worker that held them.
        distinct = {id(value): value for arguments in jobs.values() for value in arguments}
        nodes = {key: delayed(value, traverse=False) for key, value in distinct.items()}
        calls = [delayed(work)(*(nodes[id(value)] for value in job)) for job in jobs.values()]
        names = dict(zip(client.compute(calls, optimize_graph=False), jobs, strict=True))
        for future in as_completed(names, loop=client.loop):
            try:
                result = future.result()
            except Exception as error:
                result = error
            yield names.pop(future), result
