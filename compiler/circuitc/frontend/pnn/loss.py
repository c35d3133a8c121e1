"""The generalised cross-entropy of output volts, with its gradient."""

import numpy as np


def class_loss(
    volts: np.ndarray, truth: np.ndarray, margin: float, temperature: float, exponent: float
) -> tuple[np.ndarray, np.ndarray]:
    """The mean for each network, of volts [network, block, output, lane].

    At an exponent near 0 it is the cross-entropy, and at 1 the share of wrong answers.
    """
    logits = (volts - margin * truth) * (1 / temperature)
    logits -= logits.max(axis=2, keepdims=True)
    odds = np.exp(logits)
    total = odds.sum(axis=2, keepdims=True)
    right = np.exp(exponent * ((logits * truth).sum(axis=2, keepdims=True) - np.log(total)))
    gradient = (odds / total - truth) * (right * (1 / (temperature * right[0].size)))
    return (1 - right.mean(axis=(1, 2, 3))) / exponent, gradient
