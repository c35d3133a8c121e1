import pytest

from artwork import written
from circuitc.layout import lay_out
from circuitc.signoff.physical.artwork import read_artwork
from circuitc.signoff.physical.devices import extract_parts
from circuitc.signoff.physical.lvs import trace
from circuitc.spec.layout import LayoutOptions
from untrained import as_design, pnn, rings


@pytest.fixture(scope="module")
def die(kit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("coupons")
    layout = written(rings(kit, 2), kit, folder, "onn")
    artwork = read_artwork(folder / "layout.gds", kit.geometry)
    nets = trace(artwork, [pad.position() for pad in artwork.pads])
    pads = dict(zip((pad.string for pad in artwork.pads), nets, strict=True))
    return layout, artwork, pads, extract_parts(artwork, kit)


def test_each_coupon_measures_as_the_lab_sheet_says(die):
    layout, artwork, pads, devices = die
    by_name = {device.name: device for device in devices}
    assert {(c.ink, round(c.length / c.width)) for c in layout.coupons if c.ink} == {
        (ink, squares) for ink in ("high", "low") for squares in (5, 10, 20, 40)
    }
    for coupon in (coupon for coupon in layout.coupons if coupon.kind != "ring"):
        device = by_name[coupon.name]
        drawn = (device.width, device.length, device.ohms or 0)
        assert drawn == pytest.approx((coupon.width, coupon.length, coupon.ohms))
        nets = trace(artwork, device.terminals)
        assert len(set(nets)) == len(nets)
        for pins in (("ip", "in"), ("vp", "vn")) if coupon.ink else ("dgs",):
            assert [pads[f"{coupon.name}_{pin}"] for pin in pins] == nets


def test_the_ring_coupon_is_a_closed_ring_between_its_own_pads(die):
    layout, artwork, pads, devices = die
    box = layout.coupons[-1].drawing.bounds
    inside = [
        device
        for device in devices
        if box.left < device.centre.x / 1e3 < box.right
        and box.bottom < device.centre.y / 1e3 < box.top
    ]
    stages = [trace(artwork, device.terminals) for device in inside if device.ink is None]
    after = {gate: ({a, b} - {pads["ring_vss"]}).pop() for a, gate, b in stages}
    visited = [pads["ring"]]
    for _ in range(7):
        visited.append(after[visited[-1]])
    assert len(set(visited)) == 7
    assert visited[-1] == pads["ring"]
    assert pads["ring_vdd"] != pads["vdd"]


def test_coupons_can_be_left_out(kit):
    design = as_design(pnn(kit, (2, 2)), kit)
    layout = lay_out(design, LayoutOptions(coupons=False))
    assert layout.pads.keys() == {port.name for port in design.circuit.ports}
