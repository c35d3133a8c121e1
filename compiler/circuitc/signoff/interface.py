"""Where the foil meets the world: what its pads stand for, and what it needs around it."""

from collections.abc import Iterator

import numpy as np

from circuitc.checks import Check, judged
from circuitc.circuit.design import Design, drive, unclipped
from circuitc.circuit.holdout import column_name
from circuitc.circuit.vectors import TEST_ROWS, VECTORS, Vectors
from circuitc.protocols.base import Protocol
from circuitc.signoff import format_1
from circuitc.spec.units import counted, pretty

_ROUNDING = 1e-6
"""Volts or radians. vectors.csv holds nine digits."""


def off_foil(protocol: Protocol) -> list[str]:
    """What the design needs beside sensors, a battery and its loads. No figure counts these."""
    needs = protocol.off_foil()
    if len(rails := sorted(set(protocol.design.circuit.supplies.values()) - {0})) > 1:
        needs.append(f"supplies at {' and '.join(pretty(volts, 'V') for volts in rails)}")
    return needs


def clipped_shares(design: Design, vectors: Vectors) -> dict[str, float] | None:
    """For each pad, the share of test rows whose value lies beyond its range.

    A category is only ever 0 or 1, so limiting its two levels loses nothing.
    """
    if (values := _pad_values(design, vectors)) is None:
        return None
    beyond = abs(unclipped(design.inputs, values) - drive(design.inputs, values)) > _ROUNDING
    shares = zip(design.inputs, beyond.mean(axis=0).tolist(), strict=True)
    return {pad.port: share if pad.category is None else 0.0 for pad, share in shares}


def check_inputs(design: Design, vectors: Vectors) -> Check:
    """The map in circuit.json takes each raw value to what the circuit was scored on."""
    if (values := _pad_values(design, vectors)) is None:
        return format_1.NO_INPUTS
    mapped = drive(design.inputs, values)
    differ = ~(abs(mapped - vectors.inputs) <= _ROUNDING)
    findings = [
        f"{TEST_ROWS}:{row + 2}: circuit.json maps {column_name(pad)} = {values[row, at]:g} to "
        f"{mapped[row, at]:.4f} on {pad.port}, but {VECTORS} has {vectors.inputs[row, at]:.4f}"
        for at, (pad, row) in enumerate(zip(design.inputs, differ.argmax(axis=0), strict=True))
        if differ[row, at]
    ]
    return judged(f"{counted(len(values), 'row')} mapped from raw values to pads", findings)


def check_outputs(protocol: Protocol) -> Check:
    return judged("each output stands for the class that is scored", _misread(protocol))


def _misread(protocol: Protocol) -> Iterator[str]:
    if protocol.margin < 0:
        yield f"circuit.json: the margin is negative ({protocol.margin:g})"
    for pad, scored in zip(protocol.design.outputs, protocol.scored_classes, strict=False):
        if pad.class_ != scored:
            yield f"circuit.json: {pad.port} is marked {pad.class_!r}, but scored as {scored!r}"


def _pad_values(design: Design, vectors: Vectors) -> np.ndarray | None:
    if design.holdout is None or vectors.values is None:
        return None
    return vectors.values[:, design.holdout.positions(design.inputs)]
