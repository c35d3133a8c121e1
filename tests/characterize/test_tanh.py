import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import curve_fit

from circuitc.characterize.tanh import fit_tanh, r_squared, tanh_curves

VOLTS = np.linspace(-2, 2, 201)


@given(
    st.floats(-1, 1),
    st.floats(0.1, 2) | st.floats(-2, -0.1),
    st.floats(-1.5, 1.5),
    st.floats(1, 50),
)
def test_a_tanh_is_recovered(offset, swing, trip, gain):
    shape = np.array([[offset, swing, trip, gain]])
    assert fit_tanh(VOLTS, tanh_curves(shape, VOLTS)) == pytest.approx(shape, abs=1e-4)


def lopsided(volts):
    return 1 - np.minimum(4 * np.maximum(volts - 0.2, 0) ** 2, 2)


def test_another_curve_gets_the_fit_that_scipy_finds():
    expected, _ = curve_fit(
        lambda v, a, b, c, d: a + b * np.tanh((v - c) * d), VOLTS, lopsided(VOLTS), [0, -1, 0.5, 3]
    )
    assert fit_tanh(VOLTS, lopsided(VOLTS)[None])[0] == pytest.approx(expected, abs=1e-3)


def test_crowding_points_in_one_place_does_not_tilt_the_fit():
    crowded = np.sort(np.r_[VOLTS, np.linspace(0.101, 0.399, 500)])
    even, uneven = (fit_tanh(volts, lopsided(volts)[None]) for volts in (VOLTS, crowded))
    assert uneven == pytest.approx(even, abs=5e-3)


def test_a_flat_curve_has_no_swing_and_a_positive_gain():
    ((offset, swing, _, gain),) = fit_tanh(VOLTS, np.full((1, len(VOLTS)), 0.7))
    assert (offset, swing) == pytest.approx((0.7, 0)) and gain > 0


def test_r_squared_is_one_for_the_truth_and_zero_for_its_mean():
    true = np.array([[1.0, 1.0], [3.0, 3.0]])
    assert list(r_squared(true, np.array([[1, 2], [3, 2]]))) == [1, 0]
