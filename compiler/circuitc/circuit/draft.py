"""A circuit whose values are not yet printable, with the freedom that each part has."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from circuitc.circuit.graph import Circuit, Instance, Port
from circuitc.devices import Device, Resistor
from circuitc.kit import Kit
from circuitc.kit.cells import INPUT, OUTPUT, Cell
from circuitc.spec.units import Range


@dataclass(frozen=True)
class Freedom:
    ranges: Mapping[str, Range]
    """Of each of a part's values."""
    optional: bool = False
    """A resistor, such as a weight, that is left out where it is too weak to print."""
    mutual: bool = False
    """It carries a signal back as well, so its instance matters to those that it hangs on."""
    smaller: tuple[str, ...] = ()
    """The resistors that it must exceed."""
    negligible_beside: str | None = None
    """It becomes a wire where it is a small fraction of that resistor."""


@dataclass(frozen=True)
class Draft:
    """What a front end makes, and the middle passes turn into a printable circuit."""

    circuit: Circuit
    freedoms: Mapping[str, Freedom]
    """By designator."""

    def alike(self) -> list[tuple[type[Device], dict[str, Range], list[Device]]]:
        """The parts, in groups of one kind and the same ranges."""
        groups: dict[tuple, list[Device]] = defaultdict(list)
        for part in self.circuit.parts:
            groups[type(part), *self.freedoms[part.name].ranges.items()].append(part)
        return [(kind, dict(ranges), parts) for (kind, *ranges), parts in groups.items()]

    def with_parts(self, parts: Iterable[Device]) -> Self:
        return replace(self, circuit=self.circuit.model_copy(update={"parts": tuple(parts)}))


@dataclass
class Builder:
    """Gathers the parts of a draft. Unless it is given, each value is the least of its range."""

    kit: Kit
    parts: list[Any] = field(default_factory=list)
    instances: list[Instance] = field(default_factory=list)
    freedoms: dict[str, Freedom] = field(default_factory=dict)

    def add(self, device: type[Device], freedom: Freedom, **fields: Any) -> str:
        """One part. Returns its designator."""
        name = f"{device.letter}{len(self.parts) + 1}"
        least = {value: ends[0] for value, ends in freedom.ranges.items()}
        self.parts.append(device.model_validate({"name": name, **least, **fields}))
        self.freedoms[name] = freedom
        return name

    def resistor(self, nets: tuple[str, str], freedom: Freedom, **fields: Any) -> str:
        return self.add(Resistor, freedom, nets=nets, **fields)

    def place(self, cell: Cell, signal: str, result: str, group: str, role: str) -> dict[str, str]:
        """A cell's parts, from one net to another. Returns the designator of each."""
        outer = {rail: rail for rail in self.kit.rails} | {INPUT: signal, OUTPUT: result}
        stem = f"c{len(self.parts) + 1}"
        names = {
            name: self.add(
                slot.device,
                Freedom(slot.ranges),
                nets=[outer.get(net, f"{stem}_{net}") for net in slot.wiring],
                role=f"{role} {name.replace('_', ' ')}".strip(),
                group=group,
            )
            for name, slot in cell.parts.items()
        }
        for large, small in cell.larger:
            freedom = self.freedoms[names[large]]
            self.freedoms[names[large]] = replace(freedom, smaller=(*freedom.smaller, names[small]))
        for small, large in cell.negligible:
            freedom = self.freedoms[names[small]]
            self.freedoms[names[small]] = replace(freedom, negligible_beside=names[large])
        return names

    def instantiate(self, cell: Cell, instance: Instance) -> dict[str, str]:
        assert instance.input
        self.instances.append(instance)
        return self.place(cell, instance.input, instance.outputs[0], instance.name, instance.role)

    def finish(self, name: str, inputs: Sequence[str], outputs: Sequence[str]) -> Draft:
        """With a port for ground, and for each other rail that is used."""
        used = {net for part in self.parts for net in part.nets} | {self.kit.ground}
        rails = {rail: volts for rail, volts in self.kit.rails.items() if rail in used}
        ports = (
            *(Port(name=port, kind="input") for port in inputs),
            *(Port(name=port, kind="output") for port in outputs),
            *(Port(name=rail, kind="supply", volts=volts) for rail, volts in rails.items()),
        )
        parts, instances = tuple(self.parts), tuple(self.instances)
        return Draft(
            Circuit(name=name, ports=ports, parts=parts, instances=instances), self.freedoms
        )


def cell_alone(kit: Kit, cell: Cell) -> Draft:
    """One cell, from the port `vin` to the port `vout`."""
    builder = Builder(kit)
    builder.instantiate(cell, Instance(name="cell", role="cell", input="vin", outputs=("vout",)))
    return builder.finish("cell", ["vin"], ["vout"])
