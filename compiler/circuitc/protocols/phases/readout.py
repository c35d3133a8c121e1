"""From output phases to the signals that a goal compares."""

from collections.abc import Sequence

import numpy as np

from circuitc.circuit.oscillation import HeadLayer


def wrapped(angle: np.ndarray) -> np.ndarray:
    return (angle + np.pi) % (2 * np.pi) - np.pi


def distance(phases: np.ndarray) -> np.ndarray:
    """From the reference: 0 for a ring in phase with it, and π for one in anti-phase."""
    return abs(wrapped(phases))


def nearness(phases: np.ndarray) -> np.ndarray:
    """A class's ring runs with the reference. A lone ring opposes it for the second class."""
    apart = distance(phases)
    return np.concatenate([-apart, apart - np.pi], axis=-1) if phases.shape[-1] == 1 else -apart


def head_logits(head: Sequence[HeadLayer], phases: np.ndarray) -> np.ndarray:
    signal = np.cos(phases)
    for layer in head:
        logits = signal @ np.array(layer.weights).T + layer.biases
        signal = logits.clip(min=0)
    return logits
