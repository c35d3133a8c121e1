import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from artwork import written
from circuitc.devices import Capacitor
from circuitc.errors import InputError
from circuitc.layout import lay_out, require_copies
from circuitc.signoff.physical import sign_off
from circuitc.spec.layout import LayoutOptions
from untrained import as_design, coarser, pnn, random_rules, rings, tangle, with_geometry

seeds = st.integers(0, 10_000)


def laid_out(circuit, kit, **options):
    return lay_out(as_design(circuit, kit), LayoutOptions(**options))


def assert_clean(circuit, kit, folder, network="pnn"):
    layout = written(circuit, kit, folder, network)
    physical = sign_off(folder, circuit, kit, layout.coupons)
    checks = physical.verdict.checks
    assert {name: check.findings for name, check in checks.items()} == {"drc": (), "lvs": ()}
    assert physical.verdict.passed
    assert physical.verdict.figures["area_mm2"] == pytest.approx(layout.area * 1e6)
    for part in circuit.parts:
        offset = np.subtract(physical.devices[part.name].position, layout.positions[part.name])
        assert abs(offset).max() <= kit.geometry.drop_spacing


@given(count=st.integers(1, 60), seed=seeds)
def test_any_topology_passes_sign_off(kit, tmp_path_factory, count, seed):
    assert_clean(tangle(kit, count, seed), kit, tmp_path_factory.mktemp("tangle"))


@given(
    sizes=st.lists(st.integers(1, 5), min_size=2, max_size=4),
    cell=st.sampled_from(["inverter", "ptanh", "divider"]),
    kept=st.floats(0.1, 1),
    seed=seeds,
)
def test_any_pruned_network_passes_sign_off(kit, tmp_path_factory, sizes, cell, kept, seed):
    assert_clean(pnn(kit, sizes, cell, kept, seed), kit, tmp_path_factory.mktemp("pnn"))


@pytest.mark.parametrize("full", [False, True])
def test_ring_networks_pass_sign_off(kit, tmp_path, full):
    assert_clean(rings(kit, 3, full), kit, tmp_path, "onn")


@pytest.mark.parametrize("cell", ["inverter", "ptanh", "divider"])
def test_rules_twice_as_coarse_pass_sign_off(kit, tmp_path, cell):
    kit = with_geometry(kit, coarser)
    assert_clean(pnn(kit, (4, 3, 3), cell), kit, tmp_path)


@settings(max_examples=40)
@given(seed=seeds)
def test_any_rules_pass_sign_off(kit, tmp_path_factory, seed):
    kit = with_geometry(kit, random_rules(seed))
    assert_clean(tangle(kit, 20, seed), kit, tmp_path_factory.mktemp("rules"))


@pytest.mark.parametrize("seed", range(3))
def test_iris_fits_two_square_centimetres_with_the_longest_resistors(kit, seed):
    assert laid_out(pnn(kit, (4, 3, 3), seed=seed, ohms=(9.9e6, 1e7)), kit).area < 2e-4


def test_a_crossbar_wider_than_the_substrate_wraps_onto_more_rows(kit, tmp_path):
    circuit = pnn(kit, (16, 2))
    assert laid_out(circuit, kit).outline.width > 24_000
    kit = with_geometry(kit, lambda geometry: geometry["substrate"].update(width=0.026))
    assert_clean(circuit, kit, tmp_path)


def test_pads_lie_on_the_lower_edge_at_the_connector_pitch(kit):
    circuit = pnn(kit, (4, 3, 3))
    layout = laid_out(circuit, kit)
    names = [*circuit.port_names("input"), *circuit.supplies, *circuit.port_names("output")]
    x, y = np.array([layout.pads[name] for name in names]).T
    assert np.diff(x) == pytest.approx(1e-3)
    assert y == pytest.approx(kit.geometry.pads.length / 2)


def test_supply_wires_widen_with_their_current(kit):
    def widest_bridge(cell):
        layout = laid_out(pnn(kit, (4, 3, 3), cell), kit)
        left, bottom, right, top = layout.drawing.on("bridge").T
        return (top - bottom)[(left >= layout.outline.left) & (right <= layout.outline.right)].max()

    assert widest_bridge("divider") >= 4 * widest_bridge("inverter")


def test_copies_fill_the_substrate_without_touching(kit):
    layout = laid_out(pnn(kit, (4, 3, 3)), kit, copies="fill")
    die, corners = layout.drawing.bounds, np.array(layout.copies)
    assert (corners.max(axis=0) + die[2:] <= (297_000, 210_000)).all()
    assert (corners.max(axis=0) + 2.1 * np.array(die[2:]) > (297_000, 210_000)).all()
    apart = (abs(corners[:, None] - corners) > die[2:]).any(axis=2)
    assert (apart | np.eye(len(corners), dtype=bool)).all()


@pytest.mark.parametrize("copies", [0, "many", 1.5, 1001])
def test_copies_are_a_count_or_fill(copies):
    with pytest.raises(ValidationError, match="from 1 to 1000, or fill"):
        LayoutOptions(copies=copies)


def test_what_cannot_be_printed_is_refused(kit):
    circuit = pnn(kit, (4, 3, 3))
    with pytest.raises(InputError, match=r"layout.copies: .* holds \d+ dies"):
        laid_out(circuit, kit, copies=999)
    small = with_geometry(kit, lambda g: g["substrate"].update(width=0.012, height=0.006))
    with pytest.raises(InputError, match=r"exceeds the kit's 12 × 6 mm substrate"):
        laid_out(circuit, small)
    capacitor = Capacitor(name="C1", nets=("vdd", "vss"), farads=1e-9)
    with pytest.raises(InputError, match="C1: only transistors"):
        laid_out(circuit.model_copy(update={"parts": (capacitor,)}), kit)


@pytest.mark.parametrize("coupons", [True, False])
def test_copies_are_refused_early_only_if_no_circuit_could_have_them(kit, coupons):
    kit = with_geometry(kit, lambda g: g["substrate"].update(width=0.1, height=0.1))
    filled = as_design(pnn(kit, (1, 1)), kit, layout={"copies": "fill", "coupons": coupons})
    fitting = len(lay_out(filled, filled.layout).copies)
    require_copies(kit, LayoutOptions(copies=fitting, coupons=coupons))
    with pytest.raises(InputError, match=r"layout.copies: .* holds at most"):
        require_copies(kit, LayoutOptions(copies=2 * fitting, coupons=coupons))
