"""Passes that give the parts their final values and names."""

from collections import Counter
from dataclasses import replace

from circuitc.circuit.draft import Draft
from circuitc.devices import Device
from circuitc.kit import Kit
from circuitc.process.printable import nearest


def quantize(draft: Draft, kit: Kit) -> Draft:
    """Move each value to the nearest that the kit can make within its range."""
    printable: dict[str, Device] = {}
    for kind, ranges, parts in draft.alike():
        columns = {}
        for value, ends in ranges.items():
            grid = kind.grid(kit, value, ends)
            columns[value] = grid[nearest(grid, [getattr(part, value) for part in parts])].tolist()
        on_grid = [
            part.model_copy(update={value: column[row] for value, column in columns.items()})
            for row, part in enumerate(parts)
        ]
        printable |= {part.name: part for part in kind.drawn(on_grid, kit, ranges)}
    return draft.with_parts(printable[part.name] for part in draft.circuit.parts)


def number_parts(draft: Draft, kit: Kit) -> Draft:
    """R1, R2 and so on, without gaps. Nothing may change after this, so no freedom is left."""
    counts: Counter[str] = Counter()
    parts = []
    for part in draft.circuit.parts:
        counts[part.letter] += 1
        parts.append(part.model_copy(update={"name": f"{part.letter}{counts[part.letter]}"}))
    return replace(draft.with_parts(parts), freedoms={})
