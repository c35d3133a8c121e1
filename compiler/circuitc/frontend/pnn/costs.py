"""Smooth estimates of a network's area and settling time, with their gradients."""

import numpy as np

from circuitc.frontend.pnn.topology import Topology
from circuitc.process.area import circuit_area
from circuitc.sim.bench import Bench
from circuitc.sim.elements import sum_into
from circuitc.sim.nodal.plan import Branches


def _pairs(sources: list[np.ndarray], targets: list[np.ndarray]) -> np.ndarray:
    both = [np.broadcast_arrays(*pair) for pair in zip(sources, targets, strict=True)]
    return np.hstack([np.reshape(pair, (2, -1)) for pair in both])


class Area:
    """Each part counts by how much the weights that need it carry, so that weak ones fade out."""

    def __init__(self, topology: Topology, half_present: float) -> None:
        kit, template, self._half = topology.kit, topology.template, half_present
        count, inputs = len(topology.limits), len(topology.layers[0].positive)
        # Entries past the values stand for the input pads.
        signals = np.arange(count, count + inputs)[:, None]
        weights, needs = [], []
        for layer in topology.layers:
            weights += [layer.columns, layer.negative[:, None]]
            needs += [layer.columns, layer.negations[..., None]]
            weights += [layer.positive[:, None], layer.negative[:, None]]
            needs += [signals[..., None]] * 2
            signals = layer.activations
        self._weights, self._needs = _pairs(weights, needs)
        columns = [layer.columns for layer in topology.layers]
        self._members, self._heads = _pairs(columns, [column[-1] for column in columns])
        self._always = np.zeros(count + inputs)
        self._always[signals] = 1

        # Each value brings its share of the least part's area, and grows it in proportion.
        self._least, self._most = topology.limits.T
        pad = circuit_area(kit, 0.0, 1)
        self._fixed = pad * (len(template.circuit.ports) - inputs)
        self._areas, self._slopes = np.full(count + inputs, pad), np.zeros(count)
        for kind, ranges, parts in template.alike():
            least = {value: ends[0] for value, ends in ranges.items()}
            smallest = kind.area(kit, ranges, least)
            for value in ranges:
                at = [topology.positions[part.name, value] for part in parts]
                doubled = kind.area(kit, ranges, least | {value: 2 * least[value]})
                self._areas[at], self._slopes[at] = smallest / len(ranges), doubled - smallest

    def __call__(self, logs: np.ndarray, present: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each network's area, and its gradient by the logarithms of the weights."""
        count, members, heads = logs.shape[1], self._members, self._heads
        values = np.exp(logs)
        siemens = (present / values)[:, members]
        shares = np.zeros_like(logs)
        totals = sum_into(count, heads, siemens)[:, heads] + 1 / self._most[members]
        shares[:, members] = siemens / totals
        use = sum_into(len(self._always), self._needs, shares[:, self._weights]) + self._always
        areas = np.tile(self._areas, (len(logs), 1))
        areas[:, :count] += self._slopes * (np.minimum(values, self._most) / self._least - 1)

        use_gradient = areas * self._half / (use + self._half) ** 2
        pulls = sum_into(count, self._weights, use_gradient[:, self._needs]) * shares
        gradient = np.zeros_like(logs)
        together = sum_into(count, heads, pulls[:, members])[:, heads]
        gradient[:, members] = shares[:, members] * together - pulls[:, members]
        return self._fixed + (areas * use / (use + self._half)).sum(axis=1), gradient


class Settling:
    """A soft maximum over the nodes' RC products."""

    def __init__(self, topology: Topology, bench: Bench) -> None:
        self._nominal = bench.elements.factors(bench.as_drawn)[0]
        self._unknowns = bench.plan.inputs.start
        self._capacitances = self._on_unknowns(bench.plan.capacitances)
        self._conductances = self._on_unknowns(bench.plan.conductances)
        self._weakest = 1 / topology.limits[topology.layers[0].high[0], 1]

    def _on_unknowns(self, branches: Branches) -> tuple[np.ndarray, np.ndarray]:
        """The node and the coefficient of each end of a branch."""
        nodes = np.repeat(np.arange(self._unknowns), np.diff(branches.starts[: self._unknowns + 1]))
        return nodes, branches.rows[: len(nodes), 1].astype(np.intp)

    def __call__(self, scale: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each network's time, and its gradient by the solver's scale."""
        coefficients, both = scale * self._nominal, (self._capacitances, self._conductances)
        farads, siemens = (sum_into(self._unknowns, n, coefficients[:, at]) for n, at in both)
        siemens = siemens + self._weakest
        seconds = farads / siemens + 1e-6
        longest = np.linalg.norm(seconds, axis=1)
        pull = seconds / longest[:, None] / siemens
        gradient = sum(
            sum_into(scale.shape[1], at, by_node[:, nodes])
            for (nodes, at), by_node in zip(both, (pull, -pull * farads / siemens), strict=True)
        )
        return longest, gradient * self._nominal
