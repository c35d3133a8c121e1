"""The passes that make a trained network printable. Training's last steps run them too."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from circuitc.circuit.parts import Resistor
from circuitc.middle.pnn.topology import WIRE, Network, Topology
from circuitc.process.kit import Kit
from circuitc.process.printable import channel_sizes, resistor_values

_NEGLIGIBLE = 0.04


def drop_below_range(network: Network) -> Network:
    """Leave out each crossbar resistor that is nearer to nothing than to the weakest printable."""
    values = network.values.copy()
    for layer in network.topology.layers:
        crossbar = values[..., layer.columns]
        kept = crossbar >= network.topology.limits[layer.columns, 0] / 2
        # A column with nothing in it would float.
        kept |= crossbar == crossbar.max(axis=-2, keepdims=True)
        values[..., layer.columns] = crossbar * kept
    return replace(network, values=values)


def short_negligible(network: Network) -> Network:
    """Replace by a wire each source resistor that is a small fraction of its load."""
    values = network.values.copy()
    sources, loads = network.topology.optional.T
    negligible = values[..., loads] < _NEGLIGIBLE * values[..., sources]
    values[..., sources] = np.where(negligible, WIRE, values[..., sources])
    return replace(network, values=values)


def drop_unreachable(network: Network) -> Network:
    """Leave out the columns and cells whose result no longer reaches an output."""
    values = network.values.copy()
    needed = np.ones(len(network.topology.layers[-1].high), bool)
    for layer in reversed(network.topology.layers):
        negations, activations = layer.cells
        values[..., layer.columns] *= needed
        values[..., activations] *= needed
        inverted = _feeds_anything(values[..., layer.negative])
        values[..., negations] *= inverted
        needed = inverted | _feeds_anything(values[..., layer.positive])
    return replace(network, values=values)


def _feeds_anything(weights: np.ndarray) -> np.ndarray:
    """From [..., signal, column] to [..., 1, signal]."""
    return np.expand_dims(weights.any(axis=-1), -2)


def is_part(values: np.ndarray) -> np.ndarray:
    return (values > 0) & (values != WIRE)


@dataclass(frozen=True)
class Quantize:
    """Move each value to the nearest that the kit can draw within its range."""

    topology: Topology
    kit: Kit

    def __call__(self, network: Network) -> Network:
        values = network.values.copy()
        for positions, choices in self._choices:
            wanted = values[..., positions]
            nearest = np.searchsorted(np.sqrt(choices[1:] * choices[:-1]), wanted)
            values[..., positions] = np.where(is_part(wanted), choices[nearest], wanted)
        return replace(network, values=values)

    @cached_property
    def _choices(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Positions that share a range, with its printable values in ascending order."""
        topology = self.topology
        inks = [part.shape.ink for part in topology.template.all(Resistor) if part.shape]
        kinds = dict(zip(topology.conductances, inks, strict=True))
        kinds |= dict.fromkeys(topology.widths, "width")
        kinds |= dict.fromkeys(topology.widths + 1, "length")
        groups: dict[tuple, list[int]] = {}
        for position, kind in kinds.items():
            groups.setdefault((kind, *topology.limits[position]), []).append(position)
        return [(np.array(group), self._printable(*key)) for key, group in groups.items()]

    def _printable(self, kind: str, least: float, most: float) -> np.ndarray:
        if kind in ("width", "length"):
            return channel_sizes(self.kit, (least, most), kind)  # type: ignore[arg-type]
        conductances = 1 / resistor_values(self.kit, kind)[::-1]
        first, last = np.searchsorted(conductances, [least * (1 - 1e-9), most * (1 + 1e-9)])
        return conductances[min(first, last - 1) : last]


def make_printable(network: Network, kit: Kit) -> Network:
    for run in (
        drop_below_range,
        short_negligible,
        drop_unreachable,
        Quantize(network.topology, kit),
    ):
        network = run(network)
    return network
