"""How wide a supply wire has to be."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

from circuitc.circuit.graph import Circuit
from circuitc.devices import Part
from circuitc.layout.devices import driven_net, ends
from circuitc.process.geometry import METAL
from circuitc.process.rules import Rules


@dataclass(frozen=True)
class Currents:
    rules: Rules
    amperes: dict[tuple[str, str], float]
    """By part and net; an upper estimate."""
    totals: dict[str, float]
    """By rail."""

    def width(self, layer: str, amperes: float, length: int) -> int:
        """Of a wire that carries this current so far. Metal must fit between the pads' leads."""
        if not amperes:
            return self.rules.wire
        rules, geometry = self.rules, self.rules.geometry
        sheet = geometry.layers[layer].sheet_resistance or 0.0
        needed = amperes * sheet * length / geometry.wire_drop
        pitch, pad = rules.units(geometry.pads.pitch), rules.units(geometry.pads.width)
        between_leads = min(pad, pitch - rules.pitch - rules.gap) - 2 * rules.drop
        widest = between_leads if layer == METAL else 2 * pitch
        return max(rules.wire, min(rules.whole(needed), widest // rules.drop * rules.drop))


def supply_currents(rules: Rules, circuit: Circuit) -> Currents:
    """Worst case: each stage conducts fully, through its group's least resistor to each rail."""
    volts = circuit.supplies
    groups: dict[str, dict[str, list[Part]]] = defaultdict(lambda: defaultdict(list))
    stages: dict[str, int] = defaultdict(int)
    for part in circuit.parts:
        stages[part.group] += bool(driven_net(part))
        for rail in volts.keys() & part.nets:
            groups[part.group][rail].append(part)
    amperes: dict[tuple[str, str], float] = defaultdict(float)
    for group, on_rail in groups.items():
        for pair in combinations(sorted(on_rail), 2):
            ohms = sum(min(map(_ohms, on_rail[rail])) for rail in pair)
            each = abs(volts[pair[0]] - volts[pair[1]]) / ohms if ohms else 0.0
            for rail in pair:
                part = min(on_rail[rail], key=_ohms)
                for net in ends(part):
                    amperes[part.name, net] += each * max(1, stages[group])
    totals = {rail: sum(i for (_, on), i in amperes.items() if on == rail) for rail in volts}
    return Currents(rules, dict(amperes), totals)


def _ohms(part: Part) -> float:
    return part.values.get("ohms", 0.0)
