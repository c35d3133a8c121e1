"""Every part that a pNN of a given shape could have, and where its values sit in one vector."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from circuitc.circuit.draft import Builder, Draft, Freedom
from circuitc.circuit.graph import Instance
from circuitc.kit import Kit
from circuitc.kit.cells import Cell
from circuitc.process.printable import nearest


class NamedCell(NamedTuple):
    name: str
    cell: Cell


@dataclass(frozen=True)
class Layer:
    """Positions in the vector of values."""

    positive: np.ndarray
    negative: np.ndarray
    """[signal, column]: the resistor from a signal, and that from its inverted copy."""
    high: np.ndarray
    low: np.ndarray
    """[column]: the resistors to the rails."""
    negations: np.ndarray
    """[signal, value], in the order of the cell's `ranges`."""
    activations: np.ndarray
    """[column, value]; without values where the columns are the outputs."""
    nets: tuple[str, ...]
    """Each column's own."""

    @cached_property
    def columns(self) -> np.ndarray:
        """[resistor, column]: the whole crossbar."""
        return np.vstack([self.positive, self.negative, self.high, self.low])


@dataclass(frozen=True)
class Topology:
    """A part that is not printed has infinite values."""

    kit: Kit
    template: Draft
    layers: tuple[Layer, ...]

    @property
    def hidden(self) -> list[int]:
        return [len(layer.high) for layer in self.layers[:-1]]

    @cached_property
    def positions(self) -> dict[tuple[str, str], int]:
        return self.template.circuit.value_positions()

    @cached_property
    def limits(self) -> np.ndarray:
        """[value, least and most]"""
        return np.array([self.template.freedoms[p].ranges[value] for p, value in self.positions])

    @cached_property
    def _grids(self) -> list[tuple[np.ndarray, np.ndarray]]:
        return [
            (
                np.array([self.positions[p.name, value] for p in parts]),
                kind.grid(self.kit, value, ends),
            )
            for kind, ranges, parts in self.template.alike()
            for value, ends in ranges.items()
        ]

    def on_grid(self, values: np.ndarray) -> np.ndarray:
        """What quantizing makes of rows of values."""
        snapped = np.empty_like(values)
        for positions, grid in self._grids:
            snapped[:, positions] = grid[nearest(grid, values[:, positions])]
        return snapped

    def draft(self, values: np.ndarray) -> Draft:
        numbers = iter(values.tolist())
        sized = (
            (p, {name: next(numbers) for name in p.units}) for p in self.template.circuit.parts
        )
        return self.template.with_parts(
            part.model_copy(update=own) for part, own in sized if np.inf not in own.values()
        )


def topology(
    kit: Kit,
    inputs: Sequence[str],
    hidden: Sequence[int],
    outputs: Sequence[str],
    activation: NamedCell,
    negation: NamedCell,
    activate_outputs: bool = False,
) -> Topology:
    """Crossbars from the input ports, through the hidden layers, to the output ports."""
    assert kit.crossbar
    builder, crossbar = Builder(kit), kit.crossbar
    weight = Freedom({"ohms": crossbar.resistance}, optional=True)

    def cells(named: NamedCell, role: str, signals: list[str], results: list[str]) -> list[list]:
        placed = (
            builder.instantiate(
                named.cell, Instance(name=b, role=role, cell=named.name, input=a, outputs=(b,))
            )
            for a, b in zip(signals, results, strict=True)
        )
        return [[(names[part], value) for part, value in named.cell.ranges] for names in placed]

    def column(net: str, feeds: list[tuple[str, str]]) -> list[tuple[str, str]]:
        builder.instances.append(Instance(name=net, role="column", outputs=(net,)))
        return [
            (builder.resistor((feed, net), weight, role=role, group=net), "ohms")
            for feed, role in feeds
        ]

    signals, layers = list(inputs), []
    widths = [[f"h{depth}_{i + 1}" for i in range(width)] for depth, width in enumerate(hidden, 1)]
    for depth, results in enumerate([*widths, list(outputs)], 1):
        activated = activate_outputs or depth <= len(hidden)
        inverted = [f"n{depth}_{i + 1}" for i in range(len(signals))]
        nets = [f"z{depth}_{i + 1}" for i in range(len(results))] if activated else results
        negations = cells(negation, "negation", signals, inverted)
        feeds = [(net, "weight") for net in signals] + [(n, "negative weight") for n in inverted]
        feeds += [(crossbar.high, "bias"), (crossbar.low, "bias")]
        grid = [column(net, feeds) for net in nets]
        activations = (
            cells(activation, "activation", nets, results) if activated else [[]] * len(nets)
        )
        layers.append((grid, negations, activations, nets))
        signals = results

    template = builder.finish("template", inputs, outputs)
    positions = template.circuit.value_positions()

    def layer(
        grid: list[list], negations: list[list], activations: list[list], nets: list
    ) -> Layer:
        columns, negating, activating = (
            np.array([[positions[name] for name in row] for row in names], np.intp)
            for names in (grid, negations, activations)
        )
        positive, negative = np.split(columns.T[:-2], 2)
        high, low = columns.T[-2:]
        return Layer(positive, negative, high, low, negating, activating, tuple(nets))

    return Topology(kit, template, tuple(layer(*names) for names in layers))
