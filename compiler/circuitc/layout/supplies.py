"""How wide a supply wire has to be."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

from circuitc.circuit.graph import Circuit
from circuitc.circuit.parts import Part, Resistor, Transistor
from circuitc.process.rules import Rules


@dataclass(frozen=True)
class Currents:
    rules: Rules
    amperes: dict[tuple[str, str], float]
    """By part and rail; an upper estimate."""
    totals: dict[str, float]
    """By rail."""

    def width(self, layer: str, amperes: float, length: int) -> int:
        """Of a wire that sheds this current evenly along its length. A pad is the widest."""
        rules, geometry = self.rules, self.rules.geometry
        if not amperes:
            return rules.wire
        sheet = geometry.layers[layer].sheet_resistance or 0.0
        needed = rules.whole(amperes * sheet * length / 2 / geometry.wire_drop)
        pitch, pad = rules.units(geometry.pads.pitch), rules.units(geometry.pads.width)
        widest = min(pad, pitch - rules.pitch - rules.gap) // rules.drop * rules.drop
        return max(rules.wire, min(needed, widest - 2 * rules.drop))


def supply_currents(rules: Rules, circuit: Circuit) -> Currents:
    """Each stage is taken to conduct fully, through its group's least resistor to each rail."""
    volts = circuit.supplies
    groups: dict[str, dict[str, list[Part]]] = defaultdict(lambda: defaultdict(list))
    stages: dict[str, int] = defaultdict(int)
    for part in circuit.parts:
        stages[part.group] += isinstance(part, Transistor)
        for rail in volts.keys() & part.nets:
            groups[part.group][rail].append(part)
    amperes: dict[tuple[str, str], float] = defaultdict(float)
    for group, on_rail in groups.items():
        for pair in combinations(sorted(on_rail), 2):
            ohms = sum(min(map(_ohms, on_rail[rail])) for rail in pair)
            each = abs(volts[pair[0]] - volts[pair[1]]) / ohms if ohms else 0.0
            for rail in pair:
                for part in on_rail[rail]:
                    amperes[part.name, rail] += each * max(1, stages[group]) / len(on_rail[rail])
    totals = {rail: sum(i for (_, on), i in amperes.items() if on == rail) for rail in volts}
    return Currents(rules, dict(amperes), totals)


def _ohms(part: Part) -> float:
    return part.ohms if isinstance(part, Resistor) else 0.0
