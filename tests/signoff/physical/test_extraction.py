import klayout.db as kdb
import networkx as nx
import numpy as np
import pytest
from scipy.sparse.linalg import spsolve

from artwork import written
from circuitc.circuit.graph import Port
from circuitc.devices import Resistor
from circuitc.process.conditions import Conditions
from circuitc.signoff.physical import artwork, sign_off
from circuitc.signoff.physical.artwork import Artwork
from circuitc.signoff.physical.parasitics import wire_resistors
from circuitc.sim.bench import Bench
from untrained import pnn, printable, tangle


def squares_by_finite_differences(ink, metal, step):
    """Solves Laplace's equation on the drawn film, between the two pieces of metal."""

    def cells(boxes):
        return {
            (x, y)
            for left, bottom, right, top in (boxes // step).tolist()
            for x in range(left, right)
            for y in range(bottom, top)
        }

    film = cells(ink)
    contacts = film & cells(metal)
    graph = nx.Graph()
    for x, y in film:
        for other in film & {(x + 1, y), (x, y + 1)}:
            on_metal = ((x, y) in contacts) + (other in contacts)
            graph.add_edge((x, y), other, weight=(1, 2, 1e6)[on_metal])
    start, end = min(contacts), max(contacts)
    nodes = [start, *(film - {start, end}), end]
    laplacian = nx.laplacian_matrix(graph, nodes).tocsc()[:-1, :-1]
    return spsolve(laplacian, np.eye(1, len(nodes) - 1)[0])[0]


@pytest.mark.parametrize(("ohms", "legs"), [(1e5, 1), (5e5, 2), (3e6, 4), (6e6, 8)])
def test_any_number_of_bends_agrees_with_the_field_solution(kit, tmp_path, ohms, legs):
    ports = [Port(name=name, kind="input") for name in "ab"]
    circuit = printable(kit, "one", ports, [Resistor(name="R1", nets=("a", "b"), ohms=ohms)])
    layout = written(circuit, kit, tmp_path)
    (part,) = circuit.parts
    assert part.shape.legs == legs
    assert sign_off(tmp_path, circuit, kit).devices["R1"].ohms == pytest.approx(part.ohms)

    def ours(layer):
        boxes, outline = layout.drawing.on(layer), layout.outline
        return boxes[(boxes[:, :2] >= outline[:2]).all(1) & (boxes[:, 2:] <= outline[2:]).all(1)]

    metal = ours("metal")
    solved = squares_by_finite_differences(ours("high"), metal[metal[:, 1] > 0], step=4)
    assert solved * 50e3 == pytest.approx(part.ohms, rel=0.01)


def test_wire_resistance_follows_the_squares_of_each_layer_and_the_via(kit):
    def region(*microns):
        return kdb.Region(kdb.Box(*(1000 * size for size in microns)))

    regions = {
        "metal": region(0, 0, 60, 6060) + region(12_000, 0, 12_060, 6060),
        "bridge": region(0, 6000, 12_060, 6060),
    }
    regions = {layer: kdb.Region() for layer in kit.geometry.layers} | regions
    points = [kdb.Point(30_000, 30_000), kdb.Point(12_030_000, 30_000)]
    wires = wire_resistors(Artwork("top", kit.geometry, regions, [], []), points)
    assert sum(ohms for _, _, ohms in wires) == pytest.approx(400 * 5e-3 + 2 * 10e-3, rel=0.01)


@pytest.mark.parametrize("seed", range(4))
def test_klayouts_own_comparer_matches_the_extracted_circuit_without_its_wires(kit, tmp_path, seed):
    circuit = tangle(kit, 40, seed)
    written(circuit, kit, tmp_path)
    extracted = sign_off(tmp_path, circuit, kit).extracted
    netlists = [as_netlist(each) for each in (circuit, extracted)]
    comparer = kdb.NetlistComparer()
    for port in circuit.ports:
        tops = [netlist.top_circuit() for netlist in netlists]
        comparer.same_nets(*tops, *(top.net_by_name(port.name) for top in tops), True)
    assert comparer.compare(*netlists)


def as_netlist(circuit):
    joined = nx.utils.UnionFind(circuit.nets)
    for wire in (part for part in circuit.parts if part.role == "wire"):
        joined.union(*wire.nets)
    netlist, top = kdb.Netlist(), kdb.Circuit()
    classes = {"resistor": kdb.DeviceClassResistor(), "transistor": kdb.DeviceClassMOS3Transistor()}
    for name, kind in classes.items():
        kind.name = name
    classes["resistor"].equal_parameters = kdb.EqualDeviceParameters(
        kdb.DeviceClassResistor.PARAM_R, 0, 1e-4
    )
    for kind in classes.values():
        netlist.add(kind)
    top.name = "top"
    netlist.add(top)
    nets = {}
    for name in circuit.nets:
        nets[name] = nets[joined[name]] = nets.get(joined[name]) or top.create_net(name)
    for part in (part for part in circuit.parts if part.role != "wire"):
        device = top.create_device(classes[part.kind])
        is_resistor = part.kind == "resistor"
        for terminal, net in zip("AB" if is_resistor else "DGS", part.nets, strict=True):
            device.connect_terminal(terminal, nets[net])
        sizes = {"R": part.ohms} if is_resistor else {"W": part.width * 1e6, "L": part.length * 1e6}
        for parameter, size in sizes.items():
            device.set_parameter(parameter, size)
    return netlist


def test_wires_move_the_outputs_by_less_than_a_tenth_of_the_margin(kit, tmp_path):
    circuit = pnn(kit, (8, 4, 3))
    written(circuit, kit, tmp_path)
    extracted = sign_off(tmp_path, circuit, kit).extracted
    inputs = np.random.default_rng(0).random((16, 8))
    before, after = (
        Bench(c, kit, Conditions()).measure(inputs).volts for c in (circuit, extracted)
    )
    assert 0 < abs(after - before).max() < 1e-3


def test_artwork_outlives_the_layout_it_was_read_from(kit, tmp_path, monkeypatch):
    written(pnn(kit, (2, 2)), kit, tmp_path)
    layouts, read = [], artwork.read_layout

    def kept(*given):
        layouts.append(read(*given))
        return layouts[-1]

    monkeypatch.setattr(artwork, "read_layout", kept)
    die = artwork.read_artwork(tmp_path / "layout.gds", kit.geometry)
    before = die.labels(), {name: region.to_s(10_000) for name, region in die.regions.items()}
    layouts.pop()._destroy()
    assert (die.labels(), {name: r.to_s(10_000) for name, r in die.regions.items()}) == before
