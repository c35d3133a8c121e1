import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from circuitc.errors import InputError
from circuitc.process.printable import channel_sizes, printable_resistors
from untrained import coarser, draw_resistor, with_geometry


@pytest.mark.parametrize("ink", ["high", "low"])
@pytest.mark.parametrize("change", [lambda geometry: None, coarser])
def test_values_cover_an_ink_in_steps_of_about_one_per_cent(kit, ink, change):
    kit = with_geometry(kit, change)
    values = printable_resistors(kit, ink).ohms
    least, most = kit.inks[ink].span
    assert least <= values[0] < 1.011 * least
    assert 0.999 * most < values[-1] <= most
    steps = values[1:] / values[:-1]
    assert steps.min() > 1
    assert steps.max() < (1.025 if change is coarser else 1.011)


@given(st.floats(5e3, 1e7))
def test_a_drawn_resistor_is_the_nearest_and_its_shape_gives_its_value(kit, wanted):
    ohms, shape = draw_resistor(kit, wanted, "high")
    assert (
        abs(np.log(ohms / wanted))
        <= abs(np.log(printable_resistors(kit, "high").ohms / wanted)).min() + 1e-12
    )
    corners = 2 * (shape.legs - 1)
    squares = shape.length / shape.width - corners + 0.56 * corners
    assert ohms == pytest.approx(50e3 * squares)


def test_contacts_count_towards_a_value(kit):
    inks = {"high": kit.inks["high"].model_copy(update={"contact_resistance": 0.4})}
    ohms, shape = draw_resistor(kit.model_copy(update={"inks": inks}), 2e5, "high")
    assert ohms == pytest.approx(2e5, rel=0.005)
    assert ohms == pytest.approx((50e3 * shape.length + 0.8) / shape.width)


def test_channel_widths_are_whole_drops_and_lengths_whole_grid_steps(kit):
    assert channel_sizes(kit, (30e-6, 100e-6), "width").tolist() == [40e-6, 60e-6, 80e-6, 100e-6]
    assert channel_sizes(kit, (5e-6, 12e-6), "length").tolist() == [10e-6, 11e-6, 12e-6]


def test_a_range_with_nothing_to_draw_is_refused(kit):
    with pytest.raises(InputError, match="no channel width from 45 µm to 55 µm"):
        channel_sizes(kit, (45e-6, 55e-6), "width")
