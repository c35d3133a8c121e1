"""The speed of a pNN compile, beside the published protocol and ngspice in the same run.

    python benchmarks/speed.py [DATA]

With DATA, it also compiles the 13 sets. Run it on an idle machine.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import yaml

from sets import folders, task_for
from timing import circuitc_command, print_header, print_row

IRIS = Path(__file__).parent.parent / "examples/iris.yaml"


def median(*arguments, status=0):
    runs = (circuitc_command(*arguments, statuses=(status,)) for _ in range(3))
    return statistics.median(run.seconds for run in runs)


def microseconds_per_point(build):
    """Monte Carlo on the built-in solver, and in one ngspice process that loops with `alter`."""
    import circuitc
    from circuitc.backends.spice import netlist
    from circuitc.protocols import steady_levels
    from circuitc.sim import ngspice

    design, points = circuitc.load(build).design, 2000
    volts = np.random.default_rng(0).random((points, len(design.inputs)))
    protocol = steady_levels(design)
    protocol.monte_carlo(volts, 1)
    start = time.perf_counter()
    protocol.monte_carlo(volts[:320], 1000)
    ours = (time.perf_counter() - start) / 320_000

    circuit, inputs = design.circuit, [pad.port for pad in design.inputs]
    deck = [netlist(circuit, design.kit), f"X1 {' '.join(p.name for p in circuit.ports)} iris"]
    deck += [
        f"V{port} {port} 0 {x}" for port, x in (dict.fromkeys(inputs, 0) | circuit.supplies).items()
    ]
    deck.append(".control")
    for row in volts:
        deck += [f"alter V{port} = {x}" for port, x in zip(inputs, row, strict=True)]
        deck += ["op", f"print v({design.outputs[0].port})", "destroy all"]
    start = time.perf_counter()
    printed = ngspice.run("\n".join([*deck, "quit", ".endc", ".end"]))["stdout"]
    assert printed.count(b"v(out_") == points
    return ours * 1e6, (time.perf_counter() - start) / points * 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, nargs="?")
    data = parser.parse_args().data
    print_header("Measure", "Result")
    with tempfile.TemporaryDirectory() as scratch:
        build, task = Path(scratch, "iris"), Path(scratch, "task.yaml")
        circuitc_command("compile", IRIS, "-o", build)  # caches the kernels
        task.write_text("data: {sorce: a.csv}")
        print_row("`--help`", f"{median('--help'):.2f} s")
        print_row("A task error", f"{median('compile', task, status=2):.2f} s")
        print_row("`check` on iris", f"{median('check', build):.1f} s")
        if data:
            runs = []
            for folder in folders(data):
                task.write_text(yaml.safe_dump(task_for(folder)))
                runs.append(circuitc_command("compile", task, "-o", Path(scratch, folder.name))[:2])
            seconds, megabytes = np.array(runs).T
            print_row("The 13 sets, n-3-c", f"{seconds.sum():.0f} s, {megabytes.max():.0f} MB")
        whole = median("compile", IRIS, "-o", build, "--retrain")
        print_row("`compile` of iris, with sign-off", f"{whole:.1f} s")
        ours, theirs = microseconds_per_point(build)
        ratio = f"{ours:.2f} µs; ngspice {theirs:.0f} µs: {theirs / ours:.0f}x"
        print_row("Monte Carlo, a point", ratio)

    from paper_protocol import least_seconds

    published = least_seconds()
    print_row("The published protocol, at least", f"{published:.0f} s: {published / whole:.1f}x")


if __name__ == "__main__":
    main()
