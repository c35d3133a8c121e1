"""Layout and sign-off of untrained networks of rising size, and the error of the area estimate.

    python benchmarks/layout.py

Every weight is present, at a random value. The last time is the whole of `check` on 100 random
rows, which repeats DRC and LVS.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import circuitc
from circuitc.backends.files import build_files
from circuitc.circuit.vectors import Vectors
from circuitc.devices import Resistor, Transistor
from circuitc.kit import load_kit
from circuitc.layout import lay_out
from circuitc.process.area import circuit_area, resistor_area, transistor_area
from circuitc.protocols import steady_levels
from circuitc.publish.lab import lab_package
from circuitc.signoff import physical
from circuitc.signoff.lab import check_lab
from timing import print_header, print_row

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from untrained import as_design, pnn

SIZES = ((4, 3, 3), (16, 8, 10), (32, 16, 10), (64, 16, 10), (128, 24, 10))
ROWS, WATTS = 100, 1e-4
STAGES = ("Layout and files", "DRC, LVS and wires", "Lab package, read back", "`check`")


def estimated_area(circuit, kit):
    parts = sum(resistor_area(kit, part.ohms, part.shape.ink) for part in circuit.all(Resistor))
    parts += sum(transistor_area(kit, part.length) for part in circuit.all(Transistor))
    return circuit_area(kit, parts, len(circuit.ports))


def measure(kit, sizes, folder):
    circuit, rng = pnn(kit, sizes), np.random.default_rng(0)
    design = as_design(circuit, kit, conditions=kit.variation, format=1)  # needs no data
    volts = rng.random((ROWS, len(design.inputs)))
    vectors = Vectors(
        volts, steady_levels(design).respond(volts).outputs, rng.integers(sizes[-1], size=ROWS)
    )
    times = [time.perf_counter()]
    layout = lay_out(design, design.layout)
    files = build_files(design, vectors, layout)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    times.append(time.perf_counter())
    physical.sign_off(folder, circuit, kit, layout.coupons)
    times.append(time.perf_counter())
    (folder / "lab.zip").write_bytes(lab_package(design, layout, vectors, WATTS, files))
    assert check_lab(folder, design, vectors, WATTS).status == "pass"
    (folder / "lab.zip").unlink()
    times.append(time.perf_counter())
    checks = circuitc.check(folder).checks
    times.append(time.perf_counter())
    assert {checks[name].status for name in ("drc", "lvs", "bom", "ngspice")} == {"pass"}
    return (
        "-".join(map(str, sizes)),
        f"{len(circuit.parts):,}",
        *(f"{seconds:.1f} s" for seconds in np.diff(times)),
        f"{layout.area * 1e4:.1f} cm²",
        f"{estimated_area(circuit, kit) / layout.area - 1:+.0%}",
    )


if __name__ == "__main__":
    print_header("Network", "Parts", *STAGES, "Area", "Estimate")
    with tempfile.TemporaryDirectory() as scratch:
        measure(load_kit("egt"), SIZES[0], Path(scratch))  # loads the kernels
        for sizes in SIZES:
            print_row(*measure(load_kit("egt"), sizes, Path(scratch)))
