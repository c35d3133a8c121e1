"""Random printable networks, for tests that need circuits but no training."""

import numpy as np

from circuitc.circuit.design import Design, Input, Output
from circuitc.frontend.pnn.topology import NamedCell, topology
from circuitc.middle import make_printable
from circuitc.process.conditions import Conditions
from circuitc.spec.task import Requirements


def random_network(kit, seed, hidden=(3,), activation="inverter", negation="inverter"):
    rng = np.random.default_rng(seed)
    inputs, outputs = [f"in_{i}" for i in range(3)], [f"out_{i}" for i in range(2)]
    cells = kit.cells[activation], kit.cells[negation].as_negation(set(kit.rails))
    shape = topology(kit, inputs, hidden, outputs, *map(NamedCell, (activation, negation), cells))
    least, most = shape.limits.T
    values = least * (most / least) ** rng.random(len(least))
    for layer in shape.layers:
        # Inverted hidden signals could latch at random values, so only inputs get them.
        negative = (rng.random(layer.positive.shape) < 0.5) & (layer is shape.layers[0])
        values[np.where(negative, layer.positive, layer.negative)] = np.inf
    return shape, values


def design_of(circuit, kit, conditions=None):
    outputs = circuit.port_names("output")
    return Design(
        name=circuit.name,
        network="pnn",
        classes=tuple(outputs),
        features=tuple(circuit.port_names("input")),
        inputs=tuple(
            Input(port=port, feature=port, gain=1, offset=0, min=0, max=1)
            for port in circuit.port_names("input")
        ),
        outputs=tuple(Output(port=port, class_=port) for port in outputs),
        margin=0.01,
        conditions=conditions or Conditions(),
        require=Requirements(),
        seed=0,
        circuit=circuit,
        kit=kit,
    )


def random_design(kit, seed, conditions=None, **shape):
    network, values = random_network(kit, seed, **shape)
    circuit = make_printable(network.draft(values), kit).model_copy(update={"name": "random"})
    return design_of(circuit, kit, conditions)
