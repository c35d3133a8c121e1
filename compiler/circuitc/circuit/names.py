"""Turns users' text into names that are harmless and distinct in SPICE and GDS."""

import re
import unicodedata
from collections.abc import Iterable

_MAX_LENGTH = 24
_RESERVED_SUBCIRCUITS = frozenset({"temper", "inverter", "buffer", "f"})
"""ngspice's temperature, the ring's models, and the ring test bench's parameter."""


def slug(text: str) -> str:
    """Lower-case ASCII letters, digits and underscores; empty if the text has none."""
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "_", unaccented.lower()).strip("_")


def folder_name(text: str) -> str:
    """The name of a design's default build folder."""
    name = slug(text)[:_MAX_LENGTH].rstrip("_")
    is_free = name[:1].isalpha() and name not in ("egt", "gnd")
    return name if is_free else f"circuit_{name}".rstrip("_")


def design_name(text: str) -> str:
    """The name of a design's subcircuit and top cell."""
    name = folder_name(text)
    return f"circuit_{name}" if name in _RESERVED_SUBCIRCUITS else name


def port_names(prefix: str, texts: Iterable[str]) -> list[str]:
    """One port for each text, such as `in_petal_width`. The prefix keeps it off other nets."""
    names: dict[str, None] = {}
    for position, text in enumerate(texts):
        name = stem = f"{prefix}_{slug(text) or position}"[:_MAX_LENGTH].rstrip("_")
        copy = 1
        while name in names:
            copy += 1
            name = f"{stem}_{copy}"
        names[name] = None
    return list(names)
