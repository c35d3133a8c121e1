"""The kit's cells against each other, as n-3-c networks on the validation rows of the 13 sets.

python benchmarks/cells.py DATA
"""

import sys
from pathlib import Path

import numpy as np

from circuitc.frontend.pnn import synthesize
from circuitc.kit import load_kit
from circuitc.progress import silent
from circuitc.spec.units import pretty
from sets import folders, loaded, task_for
from timing import print_header, print_row


def measure(folder, cell):
    settings = task_for(folder, "bench", network={"activation": cell, "negation": cell})
    design = synthesize(*loaded(settings), silent).printable()
    validation = design.training["validation"]
    return validation["accuracy"], validation["power_w"], len(design.circuit.parts)


if __name__ == "__main__":
    print_header("Cell", "Accuracy", "Power", "Parts")
    for cell in load_kit("egt").cells:
        accuracy, watts, parts = np.mean([measure(f, cell) for f in folders(Path(sys.argv[1]))], 0)
        print_row(f"`{cell}`", f"{accuracy:.3f}", pretty(watts, "W"), f"{parts:.0f}")
