"""Single-precision exp and log as inlined polynomials, so that loops over them vectorise."""

import numba
import numpy as np
from numpy import float32 as f32

FAST = {"contract", "arcp", "nsz", "reassoc"}
"""Fast-math flags that leave NaN and infinity meaningful."""

kernel = numba.njit(cache=True, nogil=True, fastmath=FAST, error_model="numpy")
parallel_kernel = numba.njit(
    cache=True, nogil=True, parallel=True, fastmath=FAST, error_model="numpy"
)
stepper = numba.njit(  # type: ignore[call-overload]
    cache=True, nogil=True, fastmath=FAST, error_model="numpy", _nrt=False
)
"""For a kernel that allocates nothing. It counts no references, which threads would fight over."""
vectorised = numba.njit(forceinline=True, fastmath=FAST, error_model="numpy")
"""For scalar functions: compiled once, then inlined by LLVM into each loop that calls them."""


@vectorised
def exp(x: f32) -> f32:
    """Saturates below -80 and above 80."""
    power = min(max(x, f32(-80)), f32(80)) * f32(1.4426950408889634)
    whole = np.floor(power + f32(0.5))
    r = (power - whole) * f32(0.6931471805599453)
    tail = f32(1 / 24) + r * (f32(1 / 120) + r * f32(1 / 720))
    series = f32(1) + r * (f32(1) + r * (f32(1 / 2) + r * (f32(1 / 6) + r * tail)))
    return series * np.int32((np.int32(whole) + 127) << 23).view(f32)


@vectorised
def log1p(x: f32) -> f32:
    """log(1 + x) for x from -0.5 to 1, by the series of atanh."""
    t = x / (f32(2) + x)
    s = t * t
    tail = f32(2 / 7) + s * (f32(2 / 9) + s * f32(2 / 11))
    return t * (f32(2) + s * (f32(2 / 3) + s * (f32(2 / 5) + s * tail)))


@vectorised
def log(x: f32) -> f32:
    """For normal, positive x."""
    bits = f32(x).view(np.int32)
    power = np.int32((bits - 0x3F3504F3) >> 23)  # leaves a mantissa between 1/√2 and √2
    mantissa = np.int32(bits - (power << 23)).view(f32)
    return f32(power) * f32(0.6931471805599453) + log1p(mantissa - f32(1))
