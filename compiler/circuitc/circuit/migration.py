"""Brings the content of an older circuit.json to today's shape."""

from collections import defaultdict
from typing import Any

from circuitc.kit.migration import migrated as migrated_kit

_CELL_ROLES = ("activation", "negation")


def migrated(stored: dict[str, Any]) -> dict[str, Any]:
    """`format` stays as it is, since checks ask what the build stored."""
    if stored["format"] > 1:
        return stored
    kit, origins = migrated_kit(stored["kit"])
    moved = {".".join(map(str, old)): ".".join(map(str, new)) for new, old in origins.items()}
    kit["marks"] = {moved.get(key, key): mark for key, mark in kit.get("marks", {}).items()}
    circuit = stored["circuit"]
    parts = [_part(part) for part in circuit["parts"]]
    rails = {port["name"] for port in circuit["ports"] if port["kind"] == "supply"}
    circuit = circuit | {"parts": parts, "instances": _instances(parts, rails)}
    return stored | {"kit": kit, "circuit": circuit}


def _part(part: dict[str, Any]) -> dict[str, Any]:
    """Behavioural stages were all of the kind `block`."""
    if part["kind"] != "block":
        return part
    return {key: value for key, value in part.items() if key != "model"} | {"kind": part["model"]}


def _instances(parts: list[dict[str, Any]], rails: set[str]) -> list[dict[str, Any]]:
    """Format 1 named a group after its output net or its ring, and kept no more of it."""
    groups = defaultdict(list)
    for part in parts:
        groups[part["group"]].append(part)
    instances = []
    for name, members in groups.items():
        role = members[0]["role"].partition(" ")[0]
        nets = [net for part in members for net in part["nets"] if net not in rails]
        own: dict[str, Any] = {"role": "column", "outputs": [name]}
        if name.startswith("ring "):
            stages = (part for part in members if len(part["nets"]) == 3)
            own = {"role": "ring", "outputs": [stage["nets"][0] for stage in stages]}
        elif role in _CELL_ROLES:
            signal = next((net for net in nets if nets.count(net) == 1), None)
            own = {"role": role, "input": signal, "outputs": [name]}
        instances.append({"name": name, **own})
    return instances
