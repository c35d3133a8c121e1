"""The speed of a pNN compile, beside the published protocol and ngspice in the same run.

    python benchmarks/speed.py [DATA]

With DATA, it also compiles the 13 sets. Run it on an idle machine.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import yaml

from sets import folders, task_for

IRIS = Path(__file__).parent.parent / "examples/iris.yaml"


def command(*arguments, status=0):
    """Seconds and peak megabytes of one run of circuitc."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([sys.executable, "-m", "circuitc", *map(str, arguments)], **quiet)
    _, ending, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(ending) == status, arguments
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def median(*arguments, status=0):
    return statistics.median(command(*arguments, status=status)[0] for _ in range(3))


def microseconds_per_point(build):
    """Monte Carlo on the built-in solver, and in one ngspice process that loops with `alter`."""
    import circuitc
    from circuitc.backends.spice import netlist
    from circuitc.sim import ngspice
    from circuitc.sim import pnn as sim

    design, points = circuitc.load(build).design, 2000
    volts = np.random.default_rng(0).random((points, len(design.inputs)))
    sim.monte_carlo(design, volts, 1)
    start = time.perf_counter()
    sim.monte_carlo(design, volts[:320], 1000)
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
    print("| Measure | Result |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        build, task = Path(scratch, "iris"), Path(scratch, "task.yaml")
        command("compile", IRIS, "-o", build)  # caches the kernels
        task.write_text("data: {sorce: a.csv}")
        print(f"| `--help` | {median('--help'):.2f} s |")
        print(f"| A task error | {median('compile', task, status=2):.2f} s |")
        print(f"| `check` on iris | {median('check', build):.1f} s |", flush=True)
        if data:
            runs = []
            for folder in folders(data):
                task.write_text(yaml.safe_dump(task_for(folder)))
                runs.append(command("compile", task, "-o", Path(scratch, folder.name)))
            seconds, megabytes = np.array(runs).T
            print(
                f"| The 13 sets, n-3-c | {seconds.sum():.0f} s, {megabytes.max():.0f} MB at most |"
            )
        compile_seconds = median("compile", IRIS, "-o", build, "--retrain")
        print(f"| `compile` of iris, with sign-off | {compile_seconds:.1f} s |", flush=True)
        ours, theirs = microseconds_per_point(build)
        print(
            f"| Monte Carlo, a point | {ours:.2f} µs; ngspice {theirs:.0f} µs: {theirs / ours:.0f}x |"
        )

    from paper_protocol import least_seconds

    published = least_seconds()
    print(
        f"| The published protocol, at least | {published:.0f} s: {published / compile_seconds:.1f}x |"
    )


if __name__ == "__main__":
    main()
