"""The electrolyte-gated transistor. Its only twin is templates/models.sp.j2.

F(u) = (softness · ln(1 + exp(u / softness))) ^ exponent
Id   = current · W/L · [F(Vgs − Vth) − F(Vgs − Vth − saturation · Vds)] + off · W/L · Vds
"""

import numpy as np
from numpy import float32 as f32

from circuitc.process.fastmath import exp, kernel, log, log1p, vectorised
from circuitc.process.kit import TransistorModel

Shape = tuple[f32, f32, f32, f32]


def shape_of(model: TransistorModel) -> Shape:
    """The parameters that all transistors of a kit share, as `drain_current` takes them."""
    return (
        f32(model.current),
        f32(model.saturation),
        f32(model.exponent),
        f32(model.off_conductance),
    )


@vectorised
def _turn_on(overdrive: f32, softness: f32, exponent: f32) -> tuple[f32, f32]:
    x = max(overdrive / softness, f32(-20))
    decay = exp(-min(abs(x), f32(20)))
    softplus = softness * (max(x, f32(0)) + log1p(decay))
    lower_power = exp((exponent - f32(1)) * log(softplus))
    sigmoid = (f32(1) if x > 0 else decay) / (f32(1) + decay)
    return lower_power * softplus, exponent * lower_power * sigmoid


@vectorised
def drain_current(overdrive: f32, vds: f32, softness: f32, shape: Shape) -> tuple[f32, f32, f32]:
    """Id per unit of W/L at an overdrive of Vgs − Vth, with its derivatives by Vgs and Vds."""
    current, saturation, exponent, off = shape
    forward, forward_slope = _turn_on(overdrive, softness, exponent)
    reverse, reverse_slope = _turn_on(overdrive - saturation * vds, softness, exponent)
    return (
        current * (forward - reverse) + off * vds,
        current * (forward_slope - reverse_slope),
        current * saturation * reverse_slope + off,
    )


@kernel
def _each(overdrive: np.ndarray, vds: np.ndarray, softness: f32, shape: Shape) -> np.ndarray:
    out = np.empty((3, len(vds)), f32)
    for i in range(len(vds)):
        out[0, i], out[1, i], out[2, i] = drain_current(overdrive[i], vds[i], softness, shape)
    return out


def characteristics(model: TransistorModel, vgs: np.ndarray, vds: np.ndarray) -> np.ndarray:
    """Id, gm and gds per unit of W/L, stacked, for arrays of voltages."""
    overdrive, vds = np.broadcast_arrays(np.asarray(vgs) - model.threshold, vds)
    flat = np.array([overdrive.ravel(), vds.ravel()], f32)
    return (
        _each(flat[0], flat[1], f32(model.softness), shape_of(model))
        .reshape(3, *vds.shape)
        .astype(float)
    )
