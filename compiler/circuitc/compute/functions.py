"""Elementary functions of lanes, as polynomials in single precision."""

import numpy as np

from circuitc.compute.jit import inlined
from circuitc.compute.lanes import Lanes, least, most, nearest_log2, power_of_two, rint

_LN2 = float(np.log(2))


@inlined
def exp(x: Lanes) -> Lanes:
    """Saturates below -80 and above 80."""
    power = least(most(x, -80.0), 80.0) * (1 / _LN2)
    whole = rint(power)
    r = (power - whole) * _LN2
    tail = 1 / 24 + r * (1 / 120 + r * (1 / 720))
    return (1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * tail)))) * power_of_two(whole)


@inlined
def log1p(x: Lanes) -> Lanes:
    """log(1 + x) for x from -0.5 to 1, by the series of atanh."""
    t = x / (2 + x)
    s = t * t
    return t * (2 + s * (2 / 3 + s * (2 / 5 + s * (2 / 7 + s * (2 / 9 + s * (2 / 11))))))


@inlined
def log(x: Lanes) -> Lanes:
    """For normal, positive x."""
    power = nearest_log2(x)
    return power * _LN2 + log1p(x * power_of_two(0 - power) - 1)


@inlined
def tanh(x: Lanes) -> Lanes:
    """A Padé approximant, within 1e-4."""
    x = least(most(x, -4.97), 4.97)
    s = x * x
    return x * (135135 + s * (17325 + s * (378 + s))) / (135135 + s * (62370 + s * (3150 + s * 28)))


@inlined
def cos_sin(angle: Lanes) -> tuple[Lanes, Lanes]:
    """By the series of the half angle, within 1e-4."""
    turns = angle * (0.5 / np.pi)
    half = (turns - rint(turns)) * np.pi
    s = half * half
    sin = half * (1 - s * (1 / 6 - s * (1 / 120 - s * (1 / 5040 - s * (1 / 362880)))))
    cos = 1 - s * (1 / 2 - s * (1 / 24 - s * (1 / 720 - s * (1 / 40320))))
    return 1 - 2 * sin * sin, 2 * sin * cos
