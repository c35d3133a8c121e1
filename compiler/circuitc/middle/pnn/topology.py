"""Every part that a pNN of a given shape could have, and where its value sits in one vector."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from circuitc.circuit.graph import Circuit
from circuitc.circuit.parts import Part, Port, Resistor, ResistorShape, Transistor
from circuitc.process.cells import Cell, Range, Stage
from circuitc.process.kit import Kit

WIRE = 1.0
"""The conductance that stands for a resistor replaced by a wire."""

Sizing = tuple[dict[str, int], ...]
"""For each stage of one cell, the position of each of its values, such as `load` or `width`."""


@dataclass(frozen=True)
class Layer:
    """Positions in the vector of values."""

    positive: np.ndarray
    negative: np.ndarray
    """[signal, column]: the conductance from a signal, and that from its inverted copy."""
    high: np.ndarray
    low: np.ndarray
    """[column]: the conductances to the rails."""
    negations: tuple[Sizing, ...]
    """By signal."""
    activations: tuple[Sizing, ...]
    """By column; empty where the columns are the outputs."""
    nets: tuple[str, ...]
    """Each column's own."""

    @cached_property
    def columns(self) -> np.ndarray:
        """[resistor, column]: the whole crossbar."""
        return np.vstack([self.positive, self.negative, self.high, self.low])

    @cached_property
    def cells(self) -> tuple[np.ndarray, np.ndarray]:
        """[value, signal] for the negations, and [value, column] for the activations."""
        return _positions(self.negations, len(self.positive)), _positions(
            self.activations, len(self.high)
        )


def _positions(cells: Sequence[Sizing], count: int) -> np.ndarray:
    flat = [position for cell in cells for stage in cell for position in stage.values()]
    return np.array(flat, dtype=np.intp).reshape(count, -1).T


@dataclass(frozen=True)
class Topology:
    """The vector of values has each part's in turn: a conductance, or a width and a length."""

    template: Circuit
    """Its values are placeholders."""
    limits: np.ndarray
    """[value, least and most], in siemens or metres."""
    layers: tuple[Layer, ...]
    conductances: np.ndarray
    widths: np.ndarray
    """Positions, by resistor and by transistor. Each length follows its width."""
    ordered: np.ndarray
    """[pair, two positions]: the first conductance must stay below the second."""
    optional: np.ndarray
    """[pair, two positions]: a source resistor that a wire may replace, and its stage's load."""

    @property
    def hidden(self) -> list[int]:
        return [len(layer.high) for layer in self.layers[:-1]]


@dataclass(frozen=True)
class Network:
    """A topology with its values. A part whose value is zero is not printed.

    Leading axes of `values` hold several networks, which the passes treat alike.
    """

    topology: Topology
    values: np.ndarray


def topology(
    kit: Kit,
    inputs: Sequence[str],
    hidden: Sequence[int],
    outputs: Sequence[str],
    activation: Cell,
    negation: Cell,
    activate_outputs: bool = False,
) -> Topology:
    """Crossbars from the input ports, through the hidden layers, to the output ports."""
    sketch = _Sketch(kit)
    signals, layers = list(inputs), []
    widths = [[f"h{depth}_{i + 1}" for i in range(width)] for depth, width in enumerate(hidden, 1)]
    for depth, results in enumerate([*widths, list(outputs)], 1):
        activated = activate_outputs or depth <= len(hidden)
        layers.append(
            sketch.layer(
                depth, signals, results, negation.inverting, activation if activated else None
            )
        )
        signals = results
    return sketch.finish(inputs, outputs, layers)


def cell_topology(kit: Kit, cell: Cell) -> tuple[Topology, Sizing]:
    """One cell alone, from the port `vin` to the port `vout`."""
    sketch = _Sketch(kit)
    sizing = sketch.cell(cell, "vin", "vout", "cell", "cell")
    return sketch.finish(["vin"], ["vout"], []), sizing


@dataclass
class _Sketch:
    kit: Kit
    parts: list[Part] = field(default_factory=list)
    limits: list[Range] = field(default_factory=list)
    conductances: list[int] = field(default_factory=list)
    widths: list[int] = field(default_factory=list)
    ordered: list[tuple[int, int]] = field(default_factory=list)
    optional: list[tuple[int, int]] = field(default_factory=list)

    def layer(
        self,
        depth: int,
        signals: list[str],
        results: list[str],
        negation: Cell,
        activation: Cell | None,
    ) -> Layer:
        crossbar = self.kit.crossbar
        assert crossbar
        inverted = [f"n{depth}_{i + 1}" for i in range(len(signals))]
        columns = [f"z{depth}_{i + 1}" for i in range(len(results))] if activation else results
        negations = [
            self.cell(negation, signal, copy, "negation", copy)
            for signal, copy in zip(signals, inverted, strict=True)
        ]
        feeds = [(net, "weight") for net in signals] + [
            (net, "negative weight") for net in inverted
        ]
        feeds += [(crossbar.high, "bias"), (crossbar.low, "bias")]
        grid = np.array(
            [
                [
                    self.resistor((net, column), crossbar.resistance, role, column)
                    for net, role in feeds
                ]
                for column in columns
            ]
        ).T
        activations = [
            self.cell(activation, column, result, "activation", result)
            for column, result in zip(columns, results, strict=True)
            if activation
        ]
        positive, negative = np.split(grid[:-2], 2)
        return Layer(
            positive,
            negative,
            grid[-2],
            grid[-1],
            tuple(negations),
            tuple(activations),
            tuple(columns),
        )

    def cell(self, cell: Cell, signal: str, result: str, job: str, group: str) -> Sizing:
        stems = [f"{job[0]}{group}_{index + 1}" for index in range(len(cell.stages))]
        joints = [signal, *(f"{stem}_d" for stem in stems[:-1]), result]
        return tuple(
            self.stage(stage, joints[i], joints[i + 1], stems[i], job, group)
            for i, stage in enumerate(cell.stages)
        )

    def stage(
        self, stage: Stage, signal: str, drain: str, stem: str, job: str, group: str
    ) -> dict[str, int]:
        gate = f"{stem}_g" if stage.gate_series else signal
        source = f"{stem}_s" if stage.source_low else stage.low
        wiring = {
            "load": (stage.high, drain),
            "source_low": (source, stage.low),
            "source_high": (stage.high, source),
            "gate_series": (signal, gate),
            "gate_low": (gate, stage.low),
        }
        sizing = {
            slot: self.resistor(wiring[slot], ohms, f"{job} {slot.replace('_', ' ')}", group)
            for slot, ohms in stage.ranges.items()
            if slot in wiring
        }
        self.ordered += [(sizing[large], sizing[small]) for large, small in stage.larger]
        if stage.source_low and not stage.source_high:
            self.optional.append((sizing["source_low"], sizing["load"]))
        self.widths.append(len(self.limits))
        self.limits += [stage.width, stage.length]
        name, nets = f"X{len(self.widths)}", (drain, gate, source)
        self.parts.append(
            Transistor(name=name, nets=nets, width=1, length=1, role=job, group=group)
        )
        return sizing | {"width": self.widths[-1], "length": self.widths[-1] + 1}

    def resistor(self, nets: tuple[str, str], ohms: Range, role: str, group: str) -> int:
        self.conductances.append(len(self.limits))
        self.limits.append((1 / ohms[1], 1 / ohms[0]))
        name = f"R{len(self.conductances)}"
        shape = ResistorShape(ink=self.kit.ink_for(ohms), width=1, length=1)
        self.parts.append(
            Resistor(name=name, nets=nets, ohms=1, shape=shape, role=role, group=group)
        )
        return self.conductances[-1]

    def finish(
        self, inputs: Sequence[str], outputs: Sequence[str], layers: list[Layer]
    ) -> Topology:
        used = {net for part in self.parts for net in part.nets} | {self.kit.ground}
        ports = [Port(name=name, kind="input") for name in inputs]
        ports += [Port(name=name, kind="output") for name in outputs]
        rails = self.kit.rails.items()
        ports += [
            Port(name=name, kind="supply", volts=volts) for name, volts in rails if name in used
        ]
        template = Circuit(name="template", ports=tuple(ports), parts=tuple(self.parts))
        return Topology(
            template=template,
            limits=np.array(self.limits),
            layers=tuple(layers),
            conductances=np.array(self.conductances, np.intp),
            widths=np.array(self.widths, np.intp),
            ordered=np.array(self.ordered, np.intp).reshape(-1, 2),
            optional=np.array(self.optional, np.intp).reshape(-1, 2),
        )
