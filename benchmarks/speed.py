"""The speed of a pNN compile, beside an earlier commit and the peers, all in one run.

    python benchmarks/speed.py [DATA] [--against COMMIT]

With DATA, it also compiles the 13 sets. It needs the `peers` extra. Run it on an idle machine.
"""

import argparse
import io
import statistics
import subprocess
import tarfile
import tempfile
import time
from pathlib import Path

import numpy as np
import yaml

from sets import folders, task_for
from timing import circuitc_command, print_header, print_row

ROOT = Path(__file__).parent.parent
IRIS = ROOT / "examples/iris.yaml"
RELEASE = "9c1fbcf"


def unpacked(commit, folder):
    """A folder from which that commit's package can be imported."""
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    for data in ("templates", "pdk"):
        (folder / data).rename(folder / "compiler/circuitc" / data)
    return folder / "compiler"


class Versions:
    """Runs each command with today's code and with the earlier, in turn."""

    def __init__(self, scratch, commit):
        self.paths = {scratch / "now": "", scratch / "then": str(unpacked(commit, scratch / "old"))}
        for folder in self.paths:
            folder.mkdir()

    def seconds(self, *arguments, times=3, status=0, cached=True):
        def once(folder, path):
            with tempfile.TemporaryDirectory() as empty:
                cache = {} if cached else {"NUMBA_CACHE_DIR": empty}
                options = {"folder": folder, "statuses": (status,), "PYTHONPATH": path, **cache}
                return circuitc_command(*arguments, **options).seconds

        runs = [[once(*version) for version in self.paths.items()] for _ in range(times)]
        return np.array([statistics.median(column) for column in zip(*runs, strict=True)])


def compared(title, now, then, unit="s", against=""):
    print_row(title, f"{now:.3g} {unit}", f"{against}{then:.3g} {unit}", f"{then / now:.1f}x")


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
    parser.add_argument("--against", default=RELEASE, help="release 0.1.0 by default")
    options = parser.parse_args()
    print_header("Measure", "Now", f"Beside {options.against}, or a peer", "Ratio")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        both, task, build = (
            Versions(scratch, options.against),
            scratch / "task.yaml",
            scratch / "now/iris",
        )
        both.seconds("compile", IRIS, "-o", "iris", times=1)  # caches the kernels
        task.write_text("data: {sorce: a.csv}")
        compared("`--help`", *both.seconds("--help"))
        compared("A task error", *both.seconds("compile", task, status=2))
        compared("`check` on iris", *both.seconds("check", "iris"))
        compared("The first on a machine", *both.seconds("check", "iris", cached=False))
        iris = both.seconds("compile", IRIS, "-o", "iris", "--retrain", times=5)
        compared("`compile` of iris, with sign-off", *iris)
        if options.data:
            total = np.zeros(2)
            for folder in folders(options.data):
                task.write_text(yaml.safe_dump(task_for(folder)))
                total += both.seconds("compile", task, "-o", folder.name, times=1)
            compared("The 13 sets, n-3-c", *total)
        wide = yaml.safe_load(IRIS.read_text()) | {"network": {"type": "pnn", "hidden": [64, 64]}}
        task.write_text(yaml.safe_dump(wide))
        run = circuitc_command("compile", task, "-o", scratch / "wide")
        print_row("Iris with `hidden: [64, 64]`", f"{run.seconds:.0f} s", "", "")

        import paper_protocol
        import voltax_peer

        published = paper_protocol.least_seconds()
        compared(
            "Iris, against training alone", iris[0], published, "s", "The published protocol, "
        )
        compared("Monte Carlo, a point", *microseconds_per_point(build), "µs", "ngspice, ")
        compared("A point with its gradient", *voltax_peer.microseconds(build), "µs", "voltax, ")


if __name__ == "__main__":
    main()
