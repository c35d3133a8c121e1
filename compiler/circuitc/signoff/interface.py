"""Where the foil meets the world: what its pads stand for, and what it needs around it."""

from collections.abc import Iterator

import numpy as np

from circuitc.backends.tables import TEST_ROWS, VECTORS
from circuitc.circuit.design import Design, drive, unclipped
from circuitc.circuit.holdout import column_name
from circuitc.circuit.vectors import Vectors
from circuitc.signoff.verdict import Check, judged
from circuitc.spec.units import counted, pretty

_ROUNDING = 1e-6
"""Volts or radians. vectors.csv holds nine digits."""


def off_foil(design: Design) -> list[str]:
    """What the design needs beside sensors, a battery and its loads. No figure counts these."""
    inputs, outputs = counted(len(design.inputs), "input"), counted(len(design.outputs), "output")
    if oscillation := design.oscillation:
        sources = counted(len(design.inputs) + len(oscillation.clocks), "sine current source")
        needs = [f"{sources}, with phases set from {inputs}", f"a phase meter for {outputs}"]
        if oscillation.head:
            needs.append(f"a processor for the {oscillation.head_size:,} weights of the head")
    else:
        scaled = sum((pad.gain, pad.offset) != (1, 0) for pad in design.inputs)
        needs = [f"gain, offset and clipping for {counted(scaled, 'input')}"] if scaled else []
        resolving = f" that resolves {pretty(design.margin, 'V')}" if design.margin > 0 else ""
        needs.append(f"a voltmeter{resolving} for {outputs}")
    if len(rails := sorted(set(design.circuit.supplies.values()) - {0})) > 1:
        needs.append(f"supplies at {' and '.join(pretty(volts, 'V') for volts in rails)}")
    return needs


def clipped_shares(design: Design, vectors: Vectors) -> dict[str, dict[str, float]]:
    """For each pad, the share of test rows whose value lies beyond its range."""
    if (values := _pad_values(design, vectors)) is None:
        return {}
    beyond = abs(unclipped(design.inputs, values) - drive(design.inputs, values)) > _ROUNDING
    ports = (pad.port for pad in design.inputs)
    return {"clipped": dict(zip(ports, beyond.mean(axis=0).tolist(), strict=True))}


def check_inputs(design: Design, vectors: Vectors) -> Check:
    """The map in circuit.json takes each raw value to what the circuit was scored on."""
    if (values := _pad_values(design, vectors)) is None:
        return Check("n/a", "format 1 did not store the test rows' raw values")
    mapped = drive(design.inputs, values)
    differ = ~(abs(mapped - vectors.inputs) <= _ROUNDING)
    findings = [
        f"{TEST_ROWS}:{row + 2}: circuit.json maps {column_name(pad)} = {values[row, at]:g} to "
        f"{mapped[row, at]:.4f} on {pad.port}, but {VECTORS} has {vectors.inputs[row, at]:.4f}"
        for at, (pad, row) in enumerate(zip(design.inputs, differ.argmax(axis=0), strict=True))
        if differ[row, at]
    ]
    return judged(f"{counted(len(values), 'row')} mapped from raw values to pads", findings)


def check_outputs(design: Design) -> Check:
    return judged("each output stands for the class that is scored", _misread(design))


def _misread(design: Design) -> Iterator[str]:
    if design.lead < 0:
        yield f"circuit.json: the margin is negative ({design.lead:g})"
    named = [pad.class_ for pad in design.outputs]
    if design.oscillation and all(name is None for name in named):
        return
    for pad, scored in zip(design.outputs, design.classes, strict=False):
        if pad.class_ != scored:
            yield f"circuit.json: {pad.port} is marked {pad.class_!r}, but scored as {scored!r}"


def _pad_values(design: Design, vectors: Vectors) -> np.ndarray | None:
    if design.holdout is None or vectors.values is None:
        return None
    return vectors.values[:, design.holdout.positions(design.inputs)]
