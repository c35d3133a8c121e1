"""The generalised cross-entropy of output volts, with its gradient."""

import numpy as np


def class_loss(
    volts: np.ndarray, truth: np.ndarray, margin: float, temperature: float, exponent: float
) -> tuple[np.ndarray, np.ndarray]:
    """Of each row, for volts [network, block, output, lane]; its axis of outputs has length one.

    At an exponent near 0 it is the cross-entropy, and at 1 the share of wrong answers.
    """
    logits = (volts - margin * truth) * (1 / temperature)
    logits -= logits.max(axis=2, keepdims=True)
    odds = np.exp(logits)
    total = odds.sum(axis=2, keepdims=True)
    right = np.exp(exponent * ((logits * truth).sum(axis=2, keepdims=True) - np.log(total)))
    return (1 - right) / exponent, (odds / total - truth) * (right * (1 / temperature))
