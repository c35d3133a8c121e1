import numpy as np
import pytest
from scipy import stats

from circuitc.process.conditions import Conditions
from circuitc.sim.prints import draw
from circuits import random_design

DAY = 86400


@pytest.fixture
def prints(kit):
    circuit = random_design(kit, 0, activation="divider").circuit

    def prints(age=None, **effects):
        return draw(circuit, kit, Conditions(**effects), 4000, np.random.default_rng(0), age)

    return prints


def test_tolerance_is_uniform_and_independent_on_every_part(prints, kit):
    drawn = prints(tolerance=0.1)
    width = np.sqrt(drawn["strength"] * drawn["gate_capacitance"] / kit.transistor.gate_capacitance)
    factors = np.hstack([1 / drawn["conductance"], width, width / drawn["strength"]])
    assert stats.kstest(factors.ravel(), stats.uniform(0.9, 0.2).cdf).pvalue > 0.01
    assert np.abs(np.corrcoef(factors.T) - np.eye(factors.shape[1])).max() < 0.08


def test_a_sheet_shifts_together_by_ink(prints, kit):
    drawn = prints(sheet_ink=0.1, sheet_threshold=0.02)
    assert len(set(drawn["conductance"][0])) == len(kit.inks)
    assert np.ptp(drawn["threshold"], axis=1).max() == 0
    assert drawn["threshold"].std() == pytest.approx(0.02, rel=0.05)


def test_thresholds_spread_by_device(prints):
    assert np.diff(prints(threshold=0.02)["threshold"]).std() == pytest.approx(
        0.02 * 2**0.5, rel=0.05
    )


def test_resistors_age_as_far_as_the_measured_ones(prints):
    rise = 1 / prints(age=37 * DAY)["conductance"]
    assert (rise.min(), rise.max()) == pytest.approx((1.6, 2.3), abs=0.06)
