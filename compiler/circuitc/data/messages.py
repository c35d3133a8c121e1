"""The wording that errors and notes about data share."""

from collections.abc import Iterable, Sequence

from circuitc.errors import InputError


def fault(place: str, cause: str, remedy: str) -> InputError:
    return InputError(f"{place}: {cause}; {remedy}")


def abridged(phrases: Sequence[str], most: int = 12) -> str:
    rest = f" and {len(phrases) - most:,} more" if len(phrases) > most else ""
    return ", ".join(phrases[:most]) + rest


def listed(names: Iterable[object]) -> str:
    return abridged([repr(str(name)[:40]) for name in names])
