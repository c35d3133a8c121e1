"""Failures that the user can act on. Each knows the command's exit status."""

from collections.abc import Iterable
from difflib import get_close_matches


class CircuitcError(Exception):
    """A failure whose message says all there is to say, one problem to a line."""

    exit_status = 1


class InputError(CircuitcError, ValueError):
    """A task, table, kit or build folder that cannot be used."""

    exit_status = 2


class MissingProgramError(CircuitcError):
    """A program or an optional package that is not installed."""

    exit_status = 3


def suggest(word: str, known: Iterable[str]) -> str:
    """The remedy for a name that is not among the known ones."""
    by_folded = {name.casefold(): name for name in known}
    if close := get_close_matches(word.casefold(), by_folded, n=1):
        return f'did you mean "{by_folded[close[0]]}"?'
    names = list(by_folded.values())
    return "expected one of " + ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")
