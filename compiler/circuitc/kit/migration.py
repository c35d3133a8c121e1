"""Format 1 wrote a cell as a chain of stages with fixed slots. This turns it into a netlist."""

from typing import Any

from circuitc.kit.cells import Cell
from circuitc.spec.document import Key

_RESISTORS = ("load", "source_low", "source_high", "gate_series", "gate_low")
_KEYS = {*_RESISTORS, "high", "low", "width", "length", "larger"}


def migrated(content: dict[str, Any]) -> tuple[dict[str, Any], dict[Key, Key]]:
    """A kit's sections in today's format, and the old key of each value that has moved."""
    if not isinstance(cells := content.get("cells"), dict):
        return content, {}
    cells, origins = dict(cells), dict[Key, Key]()
    for name, cell in cells.items():
        stages = cell.get("stages") if isinstance(cell, dict) else None
        if isinstance(stages, list) and all(isinstance(stage, dict) for stage in stages):
            netlist, moved = _netlist(stages)
            cells[name] = {key: cell[key] for key in cell if key != "stages"} | netlist
            origins |= {("cells", name, *new): ("cells", name, *old) for new, old in moved.items()}
    return content | {"cells": cells}, origins


def _netlist(stages: list[dict[str, Any]]) -> tuple[dict[str, Any], dict[Key, Key]]:
    cell: dict[str, Any] = {"parts": {}}
    origins: dict[Key, Key] = {}
    joints = ["in", *(f"stage_{number}" for number in range(1, len(stages))), "out"]
    for index, stage in enumerate(stages):
        stage = {key: value for key, value in stage.items() if value is not None}
        suffix = f"_{index + 1}" if len(stages) > 1 else ""
        signal, drain, high, low = *joints[index : index + 2], stage.get("high"), stage.get("low")
        gate = f"g{suffix}" if "gate_series" in stage else signal
        source = f"s{suffix}" if "source_low" in stage else low
        wiring = [(high, drain), (source, low), (high, source), (signal, gate), (gate, low)]
        for slot, between in zip(_RESISTORS, wiring, strict=True):
            if slot in stage:
                resistor = {"kind": "resistor", "between": between, "ohms": stage[slot]}
                cell["parts"][slot + suffix] = resistor
                origins["parts", slot + suffix] = ("stages", index, slot)
                origins["parts", slot + suffix, "ohms"] = ("stages", index, slot)
        # Unknown keys go along, so that they are reported at their lines.
        own = [key for key in stage if key in ("width", "length") or key not in _KEYS]
        name, nets = f"transistor{suffix}", {"drain": drain, "gate": gate, "source": source}
        cell["parts"][name] = {"kind": "transistor", **nets, **{key: stage[key] for key in own}}
        origins |= {("parts", name, key): ("stages", index, key) for key in own}
        for pair in stage.get("larger", ()):
            cell.setdefault("larger", []).append([f"{slot}{suffix}" for slot in pair])
        if "source_low" in stage and "source_high" not in stage:
            cell.setdefault("negligible", []).append([f"source_low{suffix}", f"load{suffix}"])
    if stages and len(stages) % 2 == 0:
        cell["inverted"] = joints[-2]
    return cell, origins


def stage_facts(cell: Cell, rails: dict[str, float]) -> list[list[Any]]:
    """A migrated cell, as the digest of a format 1 surrogate has it."""
    facts = []
    for suffix in (name.removeprefix("load") for name in cell.parts if name.startswith("load")):
        own = {n.removesuffix(suffix): part for n, part in cell.parts.items() if n.endswith(suffix)}
        transistor = own.get("transistor", own["load"])
        high, low = own["load"].wiring[0], own.get("source_low", transistor).wiring[-1]
        ranges = {slot: own[slot].ranges.get("ohms") for slot in _RESISTORS if slot in own}
        ranges |= transistor.ranges
        pairs = [[n.removesuffix(suffix) for n in p] for p in cell.larger if p[0].endswith(suffix)]
        facts.append([rails.get(high), rails.get(low), ranges, pairs])
    return facts
