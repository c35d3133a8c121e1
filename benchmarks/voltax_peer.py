"""An operating point with its gradient, beside voltax on the same netlist and rows.

    python benchmarks/voltax_peer.py BUILD

Both work in double precision, start from 0 V, and differentiate the sum of the squared outputs by
the resistors. voltax is jitted and vectorised over the rows, and gets its quickest options.
"""

import argparse
import time
from itertools import product
from pathlib import Path

import jax
import numpy as np
import voltax

import circuitc
from circuitc.compute.lanes import from_blocks, in_blocks
from circuitc.devices import Resistor
from circuitc.process.conditions import Conditions
from circuitc.sim.bench import Bench
from circuitc.sim.nodal import Effort, Solution

ROWS, TOLERANCE = 2048, 1e-6


def quickest(run):
    """Seconds for each row, and the result. The first call compiles."""
    result, times = run(), []
    for _ in range(5):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times) / ROWS, result


def ours(design, volts):
    bench = Bench(design.circuit, design.kit, Conditions())
    positions = [
        bench.elements.positions[part.name, "ohms"] for part in design.circuit.all(Resistor)
    ]

    def run():
        equations = bench.equations()
        found = equations.solve(in_blocks(volts)[None, :, None], effort=Effort(TOLERANCE))
        outputs, gradient = found.volts[..., bench.outputs, :], np.zeros_like(found.readings)
        gradient[..., bench.outputs, :] = 2 * outputs
        by_scale, _ = equations.backward(found, Solution(gradient, found.start))
        by_logs = bench.elements.log_gradient(equations.scale, by_scale)[0, positions]
        return from_blocks(outputs[0, :, 0], ROWS), by_logs

    return quickest(run)


def theirs(folder, design, volts):
    circuit, inputs = design.circuit, design.circuit.port_names("input")
    sources = dict.fromkeys(inputs, 0) | circuit.supplies
    deck = [(folder / "netlist.sp").read_text(), *(f"V{n} {n} 0 {x}" for n, x in sources.items())]
    deck.append(f"X1 {' '.join(port.name for port in circuit.ports)} {circuit.name}")
    parsed, resistors = voltax.parse_netlist("\n".join(deck)), circuit.all(Resistor)
    outputs = np.array([parsed.node(port) for port in circuit.port_names("output")])
    logs = np.log([part.ohms for part in resistors])

    def with_options(options):
        def loss(logs):
            sized = parsed
            for part, log in zip(resistors, logs, strict=True):
                sized = sized.set(f"X1.{part.name}", r=jax.numpy.exp(log))

            def solve(row):
                driven = sized
                for port, level in zip(inputs, row, strict=True):
                    driven = driven.set(f"V{port}", value=level)
                return voltax.dc(driven, options=options).z[outputs]

            found = jax.vmap(solve)(volts)
            return (found**2).sum(), found

        gradient = jax.jit(jax.grad(loss, has_aux=True))
        return quickest(lambda: jax.block_until_ready(gradient(logs))[::-1])

    choices = product(("dense", "sparse"), (0.1, 0.25))  # at 0.5 V some rows do not converge
    settings = (
        voltax.Options(gmin_steps=0, atol=TOLERANCE, solver=s, max_dv=v) for s, v in choices
    )
    return [with_options(options) for options in settings]


def microseconds(folder):
    """Ours, and that of voltax's quickest options that give our volts and gradient."""
    design = circuitc.load(folder).design
    volts = np.random.default_rng(0).random((ROWS, len(design.inputs)))
    seconds, (outputs, gradient) = ours(design, volts)
    agreeing = [
        other
        for other, (found, slopes) in theirs(folder, design, volts)
        if np.abs(found - outputs).max() < 1e-4
        and np.linalg.norm(slopes - gradient) < 1e-3 * np.linalg.norm(gradient)
    ]
    return 1e6 * seconds, 1e6 * min(agreeing)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=Path)
    own, other = microseconds(parser.parse_args().build)
    print(f"{own:.2f} µs; voltax {other:.0f} µs: {other / own:.0f}x")
