"""Untrained circuits of every kind that the layout has to take."""

import numpy as np

from circuitc.circuit.design import Design
from circuitc.circuit.graph import Circuit, Instance, Port
from circuitc.devices import Resistor, Transistor
from circuitc.process.printable import channel_sizes, nearest


def as_design(circuit, kit, network="pnn", **more):
    inputs = [
        {"port": port, "feature": port, "gain": 1, "offset": 0, "min": 0, "max": 1}
        for port in circuit.port_names("input")
    ]
    outputs = [{"port": port, "class": port} for port in circuit.port_names("output")]
    fields = {
        "name": circuit.name,
        "network": network,
        "classes": circuit.port_names("output"),
        "features": circuit.port_names("input"),
        "inputs": inputs,
        "outputs": outputs,
        "conditions": {},
        "require": {},
        "seed": 0,
    }
    return Design(circuit=circuit, kit=kit, **fields | more)


def draw_resistor(kit, ohms, ink):
    """The nearest value that an ink can draw, with its shape."""
    return draw_resistors(kit, [ohms], ink)[0]


def draw_resistors(kit, ohms, ink):
    kit, span = kit.model_copy(update={"inks": {ink: kit.inks[ink]}}), kit.inks[ink].span
    grid = Resistor.grid(kit, "ohms", span)
    parts = [_resistor("a", "b", value) for value in grid[nearest(grid, ohms)]]
    return [(part.ohms, part.shape) for part in Resistor.drawn(parts, kit, {"ohms": span})]


def printable(kit, name, ports, parts, instances=()):
    """A circuit of these parts, numbered, with every value moved to one that can be drawn."""
    resistors = [part for part in parts if isinstance(part, Resistor)]
    drawn = {}
    for ink in kit.inks:
        own = [r for r in resistors if kit.ink_for((r.ohms, r.ohms)) == ink]
        drawn |= zip(map(id, own), draw_resistors(kit, [r.ohms for r in own], ink), strict=True)
    sides = {s: channel_sizes(kit, getattr(kit.transistor, s), s) for s in ("width", "length")}
    finished = []
    for number, part in enumerate(parts, 1):
        if isinstance(part, Resistor):
            sizes = dict(zip(("ohms", "shape"), drawn[id(part)], strict=True))
        else:
            sizes = {s: float(at[abs(at - getattr(part, s)).argmin()]) for s, at in sides.items()}
        finished.append(part.model_copy(update={"name": f"{part.name[0]}{number}", **sizes}))
    return Circuit(name=name, ports=ports, parts=finished, instances=instances)


def _spread(rng, ends):
    return float(np.exp(rng.uniform(*np.log(ends))))


def _resistor(a, b, ohms, role="", group=""):
    return Resistor(name="R0", nets=(a, b), ohms=ohms, role=role, group=group)


def _ports(kit, parts, inputs, outputs):
    used = {net for part in parts for net in part.nets}
    ports = [Port(name=name, kind="input") for name in inputs if name in used]
    ports += [Port(name=name, kind="output") for name in outputs]
    return ports + [Port(name=n, kind="supply", volts=v) for n, v in kit.rails.items() if n in used]


def _cell(rng, kit, cell, instance):
    outer = {rail: rail for rail in kit.rails} | {"in": instance.input, "out": instance.name}
    return [
        slot.device(
            name=f"{slot.device.letter}0",
            nets=[outer.get(net, f"{instance.name}_{net}") for net in slot.wiring],
            role=instance.role,
            group=instance.name,
            **{value: _spread(rng, ends) for value, ends in slot.ranges.items()},
        )
        for slot in cell.parts.values()
    ]


def pnn(kit, sizes, cell="inverter", kept=1.0, seed=0, ohms=(1e5, 1e7)):
    """Crossbars of random weights, of which a share is kept."""
    rng, parts, instances = np.random.default_rng(seed), [], []

    def place(cell, signal, result, role):
        instances.append(Instance(name=result, role=role, input=signal, outputs=[result]))
        parts.extend(_cell(rng, kit, cell, instances[-1]))

    signals = inputs = [f"in_{i}" for i in range(sizes[0])]
    for depth, count in enumerate(sizes[1:], 1):
        last = depth == len(sizes) - 1
        results = [f"out_{j}" if last else f"h{depth}_{j}" for j in range(count)]
        inverted = {}
        for result in results:
            column = result if last else f"z_{result}"
            for signal in [s for s in signals if rng.random() < kept] + ["vdd", "vss"]:
                role = "bias" if signal in kit.rails else "weight"
                if role == "weight" and rng.random() < 0.5:
                    signal = inverted.setdefault(signal, f"n_{signal}")
                parts.append(_resistor(signal, column, _spread(rng, ohms), role, column))
            if not last:
                place(kit.cells[cell], column, result, "activation")
        for signal, copy in inverted.items():
            place(kit.cells[cell].as_negation(set(kit.rails)), signal, copy, "negation")
        signals = results
    return printable(kit, "net", _ports(kit, parts, inputs, signals), parts, instances)


def rings(kit, side, full=False, seed=0):
    """A square of seven-stage rings, coupled to their eight neighbours or to all."""
    rng, parts = np.random.default_rng(seed), []
    taps = [f"in_{ring}" for ring in range(side * side)]
    for ring, tap in enumerate(taps):
        nodes = [tap if stage == 2 else f"r{ring}_{stage + 1}" for stage in range(7)]
        for stage, node in enumerate(nodes):
            nets, group = (node, nodes[stage - 1], "vss"), f"r{ring}"
            parts.append(_resistor("vdd", node, 5e4, "ring load", group))
            parts.append(Transistor(name="X0", nets=nets, width=4e-4, length=4e-5, group=group))
        for other in range(ring):
            if full or max(abs(ring % side - other % side), ring // side - other // side) == 1:
                far = taps[other] if rng.random() < 0.5 else f"r{other}_6"
                parts.append(_resistor(tap, far, _spread(rng, (1e5, 1e7)), "coupling", group))
    instances = [Instance(name=f"r{i}", role="ring", outputs=[tap]) for i, tap in enumerate(taps)]
    return printable(kit, "rings", _ports(kit, parts, taps, []), parts, instances)


def tangle(kit, count, seed):
    """Parts between nets picked at random, with hints that mislead."""
    rng, parts = np.random.default_rng(seed), []
    nets = ["in_0", "in_1", "out_0", *kit.rails, *(f"n{i}" for i in range(count // 2))]
    roles = ["", "weight", "bias", "coupling", "negation", "activation"]
    for _ in range(count):
        a, b, c = map(str, rng.choice(nets, 3, replace=False))
        hints = {"role": str(rng.choice(roles)), "group": f"g{rng.integers(1 + count // 4)}"}
        if rng.random() < 0.7:
            parts.append(_resistor(a, b, _spread(rng, (5, 1e7)), **hints))
        else:
            sizes = {s: _spread(rng, getattr(kit.transistor, s)) for s in ("width", "length")}
            parts.append(Transistor(name="X0", nets=(a, rng.choice([a, b]), c), **sizes, **hints))
    return printable(kit, "tangle", _ports(kit, parts, nets[:2], ["out_0"]), parts)


def with_geometry(kit, change):
    """The kit after `change` has edited its geometry, given as nested dictionaries."""
    geometry = kit.geometry.model_dump()
    change(geometry)
    return kit.model_copy(update={"geometry": type(kit.geometry).model_validate(geometry)})


def coarser(geometry):
    """Every rule twice as coarse."""
    for key in ("grid", "drop_spacing"):
        geometry[key] *= 2
    for section in (geometry["rules"], geometry["pads"]):
        section |= {key: 2 * size for key, size in section.items()}
    for layer in geometry["layers"].values():
        layer |= {key: 2 * layer[key] for key in ("width", "space")}


def random_rules(seed):
    """A change to any other process, whose sizes need not be multiples of each other."""
    rng = np.random.default_rng(seed)

    def change(geometry):
        geometry["grid"] = rng.choice([0.5e-6, 1e-6, 2e-6, 5e-6])
        geometry["drop_spacing"] = rng.choice([10e-6, 20e-6, 30e-6, 50e-6])
        geometry["resistor_height"] = rng.uniform(0.3e-3, 3e-3)
        geometry["rules"] = {key: rng.integers(1, 60) * 1e-6 for key in geometry["rules"]}
        geometry["pads"] = {"pitch": 2.54e-3, "width": 1.5e-3, "length": 2.01e-3}
        geometry["substrate"] |= {"width": 1.0, "height": 1.0}
        for layer in geometry["layers"].values():
            layer |= {key: rng.integers(10, 220) * 1e-6 for key in ("width", "space")}
            layer["tool"] = str(rng.choice(["laser", "dispenser", "inkjet"]))

    return change
