"""How long steps report on themselves, without knowing who listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[str, int, int], None]
"""Called with a step's name, the work done so far, and the work in all."""


def silent(step: str, done: int, total: int) -> None:
    """Report to nobody."""


@contextmanager
def step(progress: Progress, name: str) -> Iterator[None]:
    """Report the start and the end of a step that has no finer measure."""
    progress(name, 0, 1)
    yield
    progress(name, 1, 1)
