"""How long steps report on themselves, without knowing who listens."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a step's name, the work done so far, and the work in all."""


def silent(step: str, done: int, total: int) -> None:
    """Report to nobody."""
