"""What the circuit needs around it: pads, alignment marks and coupons."""

import shutil

import klayout.db as kdb
import networkx as nx
import numpy as np
import pytest

from artwork import editing, written
from circuitc.devices import Resistor, Transistor
from circuitc.signoff.physical import sign_off
from circuitc.signoff.physical.coupons import _is_isomorphic
from circuitc.signoff.physical.devices import ExtractedPart
from untrained import pnn, rings

UM = 1000


class Die:
    def __init__(self, circuit, kit, folder, network):
        self.circuit, self.kit, self.folder = circuit, kit, folder
        self.coupons = written(circuit, kit, folder, network).coupons
        shutil.copy(folder / "layout.gds", folder / "sound.gds")

    def edited(self):
        shutil.copy(self.folder / "sound.gds", self.folder / "layout.gds")
        return editing(self.folder, self.kit)

    def findings(self, check):
        verdict = sign_off(self.folder, self.circuit, self.kit, self.coupons).verdict
        return "\n".join(verdict.checks[check].findings)


@pytest.fixture(scope="module")
def die(kit, tmp_path_factory):
    return Die(pnn(kit, (2, 2, 2)), kit, tmp_path_factory.mktemp("die"), "pnn")


def around(gds, pad, x, y):
    centre = gds.label("pad", pad).text.position()
    return kdb.Box(centre, centre).enlarged(x * UM, y * UM)


def crosses(gds, layer):
    """The left one, then the right one."""
    shapes = gds.region(layer).not_interacting(gds.region("outline")).each()
    boxes = [shape.bbox() for shape in shapes if shape.num_points() == 12]
    return sorted((b for b in boxes if b.width() == b.height()), key=lambda box: box.left)


def test_a_sound_die_passes(die):
    with die.edited():
        pass
    assert die.findings("drc") == die.findings("lvs") == ""


@pytest.mark.parametrize("pad", ["in_0", "vdd", "high_5_ip", "egt_1_g"])
def test_a_pad_cut_to_a_stub(die, pad):
    with die.edited() as gds:
        cut = kdb.Region(around(gds, pad, 300, 200)) - kdb.Region(around(gds, pad, 40, 200))
        gds.erase("metal", cut)
    assert "metal does not fill a pad" in die.findings("drc")


@pytest.mark.parametrize("pad", ["out_0", "low_5_vn"])
def test_any_film_over_a_pad(die, kit, pad):
    for layer in kit.geometry.layers.keys() - {"metal"}:
        with die.edited() as gds:
            gds.add(layer, around(gds, pad, 100, 100))
        assert f"{layer} covers a pad" in die.findings("drc")


def test_a_pad_off_the_connectors_pitch(die):
    with die.edited() as gds:
        gds.add("metal", around(gds, "in_0", 300, 800).moved(-200 * UM, 0))
        gds.label("pad", "in_0").transform(kdb.Trans(-200 * UM, 0))
    assert "off the pitch of 1 mm" in die.findings("drc")


@pytest.mark.parametrize("side", [0, 1])
def test_a_deleted_mark(die, kit, side):
    for layer in kit.geometry.layers:
        with die.edited() as gds:
            gds.erase(layer, crosses(gds, layer)[side])
        assert f"{('left', 'right')[side]} alignment mark of {layer} is" in die.findings("drc")


def shifted(gds, box):
    cross = gds.region("high") & box
    gds.erase("high", box)
    gds.add("high", cross.moved(20 * UM, 0))


@pytest.mark.parametrize(
    "damage",
    [
        shifted,
        lambda gds, box: gds.erase("high", box.moved(box.width() - 40 * UM, 0)),
        lambda gds, box: gds.erase("high", kdb.Region(box) - box.enlarged(-40 * UM)),
        lambda gds, box: gds.erase("metal", box.moved(box.width() // 2, box.height() // 2)),
        lambda gds, box: gds.add("metal", box),
        lambda gds, box: gds.add("insulator", box),
    ],
)
def test_a_damaged_mark(die, damage):
    with die.edited() as gds:
        damage(gds, crosses(gds, "high")[0])
    assert "left alignment mark of high is missing or damaged" in die.findings("drc")


def test_a_camera_cross_that_has_moved(die):
    with die.edited() as gds:
        box = crosses(gds, "metal")[1]
        cross = gds.region("metal") & box
        gds.erase("metal", box)
        gds.add("metal", cross.moved(40 * UM, 0))
    assert "are unlike" in die.findings("drc")


def test_coupons_that_are_gone(die, kit):
    with die.edited() as gds:
        for label in list(gds.shapes("pad").each(kdb.Shapes.STexts)):
            if label.text_string.startswith("egt_2"):
                label.delete()
        gds.erase("low", gds.region("low").not_interacting(gds.region("outline")))
    found = die.findings("lvs")
    assert "egt_2 has no single pad" in found and "coupon low_5 at" in found
    assert "high" not in found


def test_a_coupon_that_is_shorted_or_of_another_size(die):
    with die.edited() as gds:
        gds.add("metal", around(gds, "high_5_ip", 50, 50) + around(gds, "high_5_in", 50, 50))
        centre = gds.label("designator", "low_40").text.position()
        film = gds.region("low").interacting(kdb.Region(kdb.Box(centre, centre).enlarged(UM)))
        gds.add("low", film.moved(0, 20 * UM))
    found = die.findings("lvs")
    assert "coupon high_5 at" in found and "coupon low_40 at" in found


def test_a_ring_coupon_with_a_broken_stage(kit, tmp_path):
    die = Die(rings(kit, 2), kit, tmp_path, "onn")
    assert die.findings("drc") == die.findings("lvs") == ""
    with die.edited() as gds:
        ring = kdb.Box(*(side * UM for side in die.coupons[-1].drawing.bounds))
        gds.erase("semiconductor", (gds.region("semiconductor") & ring)[0].bbox())
    assert "coupon ring at" in die.findings("lvs")


def test_coupons_are_matched_as_networkx_matches_them():
    def part(nets):
        nets = [f"n{net}" for net in nets]
        if len(nets) == 2:
            return Resistor(name="R1", nets=nets, ohms=1)
        return Transistor(name="X1", nets=nets, width=1, length=1)

    def graph(wiring):
        found = nx.MultiGraph()
        found.add_node(0, pad=True)
        for number, nets in enumerate(wiring):
            found.add_node(str(number), terminals=len(nets))
            for pin, net in enumerate(nets):
                found.add_edge(str(number), net, gate=len(nets) == 3 and pin == 1)
        return found

    def drawn(nets):
        like = part(nets)
        return ExtractedPart(type(like), like.values, "", 1, 1, kdb.Point(), ()), nets

    def same_pins(one, other):
        return sorted(e["gate"] for e in one.values()) == sorted(e["gate"] for e in other.values())

    rng, answers = np.random.default_rng(0), []
    for _ in range(200):
        wiring = [rng.integers(5, size=rng.integers(2, 4)).tolist() for _ in range(5)]
        renamed = [0, *(1 + rng.permutation(4)).tolist()]
        other = [
            [renamed[n] for n in wiring[i][:: rng.choice([1, -1])]] for i in rng.permutation(5)
        ]
        if rng.random() < 0.6:
            other[0][rng.integers(2)] = int(rng.integers(5))
        answers.append(nx.is_isomorphic(graph(wiring), graph(other), dict.__eq__, same_pins))
        assert (
            _is_isomorphic([*map(part, wiring)], [*map(drawn, other)], {("n0", 0)}) == answers[-1]
        )
    assert 50 < sum(answers) < 150
