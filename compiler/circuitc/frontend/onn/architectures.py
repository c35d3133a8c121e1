"""Which rings a network has, and which resistors training may put between them."""

from dataclasses import replace

import numpy as np

from circuitc.frontend.onn.network import CLOCK, INLET, Network, Tapping, uncoupled
from circuitc.spec.onn import Architecture

Pairs = list[np.ndarray]
"""Arrays of two rows: source rings over target rings."""


def lateral_pairs(coupling: str, inputs: int, image_shape: tuple[int, int] | None) -> np.ndarray:
    """The inputs whose rings are coupled, each pair in both orders."""
    first, second = pairs = np.array(np.nonzero(~np.eye(inputs, dtype=bool)))
    if coupling == "neighbors" and image_shape:
        row, column = np.divmod(np.arange(inputs), image_shape[1])
        apart = np.maximum(abs(row[first] - row[second]), abs(column[first] - column[second]))
        return pairs[:, apart == 1]
    return pairs if coupling == "full" else pairs[:, :0]


def build(
    architecture: Architecture,
    tapping: Tapping,
    inputs: int,
    classes: int,
    lateral: np.ndarray,
    hidden: int,
) -> Network:
    """The network with every resistor that it may have, all still at zero."""
    features: list[int] = [CLOCK]
    pairs: Pairs = []

    def add(new: list[int]) -> np.ndarray:
        features.extend(new)
        return np.arange(len(features) - len(new), len(features))

    def sheet() -> np.ndarray:
        """A ring for each input, coupled sideways."""
        rings = add(list(range(inputs)))
        pairs.append(rings[lateral])
        return rings

    def layer(sources: np.ndarray, width: int) -> np.ndarray:
        """Each ring is coupled to every source, and has a clock as its bias."""
        rings = add([CLOCK] * width)
        pairs.append(np.array(np.meshgrid(sources, rings)).reshape(2, -1))
        return rings

    match architecture:
        case "memory":
            outputs = sheet()
        case "binary":
            outputs = layer(sheet(), 1)
        case "feedforward":
            outputs = layer(sheet(), classes)
        case "winner_take_all" | "head":
            outputs = np.concatenate([layer(sheet(), 1) for _ in range(classes)])
        case "layered":
            outputs = layer(layer(sheet(), hidden), classes)

    sources, targets = np.hstack(pairs).repeat(len(tapping.taps), axis=1)
    taps = np.resize(tapping.taps, len(sources))
    # No two taps are in exact anti-phase, so couplings that cancel each other's fundamental leave
    # a third harmonic, and with it false locks. Driving every other input inverted cancels that.
    is_inverted = (np.array(features) % 2 == 1) & (np.array(features) != CLOCK)
    network = replace(
        uncoupled(tapping, features),
        drives=np.where(is_inverted & (architecture != "memory"), -1, 1).astype(complex),
        outputs=outputs,
        sources=sources,
        taps=taps,
        targets=targets,
        conductance=np.zeros(len(sources)),
    )
    # From inlet to inlet, there and back are the same resistor.
    is_repeat = (taps == INLET) & (sources > targets)
    return network.with_couplings(~is_repeat)
