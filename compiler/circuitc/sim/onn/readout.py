"""From output phases to an answer."""

import numpy as np

from circuitc.circuit.design import Design
from circuitc.circuit.oscillation import Oscillation


def wrapped(angle: np.ndarray) -> np.ndarray:
    return (angle + np.pi) % (2 * np.pi) - np.pi


def recalled(phases: np.ndarray) -> np.ndarray:
    """A memory's pixels: 0 for a ring in phase with the reference, 1 for one in anti-phase."""
    return abs(wrapped(phases)) / np.pi


def recall_error(oscillation: Oscillation, phases: np.ndarray, labels: np.ndarray) -> float:
    """The mean squared error of a memory's pixels."""
    return float(np.mean((recalled(phases) - np.array(oscillation.patterns)[labels]) ** 2))


def decide(design: Design, outputs: np.ndarray) -> np.ndarray:
    """The class of each row of phases, or -1 where none leads by the phase margin."""
    assert design.oscillation
    winners, lead = leads(design.oscillation, outputs)
    margin = 0 if design.oscillation.head else design.oscillation.margin
    return np.where(lead >= margin, winners, -1)


def leads(oscillation: Oscillation, phases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the leading class and how far it leads."""
    scores = _scores(oscillation, phases)
    second, best = np.sort(scores, axis=1)[:, -2:].T
    return scores.argmax(axis=1), best - second


def _scores(oscillation: Oscillation, phases: np.ndarray) -> np.ndarray:
    """For each class, minus the distance in radians from its ideal; or a head's logits."""
    if oscillation.head:
        signal = np.cos(phases)
        for layer in oscillation.head:
            logits = signal @ np.array(layer.weights).T + layer.biases
            signal = logits.clip(min=0)
        return logits
    distance = np.pi * recalled(phases)
    if oscillation.patterns:
        misses = distance[:, None] - np.pi * np.array(oscillation.patterns)
        return -np.sqrt(np.mean(misses**2, axis=2))
    return np.hstack([-distance, distance - np.pi]) if phases.shape[1] == 1 else -distance
