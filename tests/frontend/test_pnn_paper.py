from itertools import islice
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import circuitc
from circuitc.data import load_dataset
from circuitc.errors import InputError
from circuitc.frontend.pnn import paper, pose
from circuitc.frontend.pnn.paper.model import Tensors
from circuitc.process.conditions import Conditions
from circuitc.progress import silent
from circuitc.sim.bench import Bench
from circuitc.spec.document import Document
from circuitc.spec.task import parse_task


def settings(cell="divider", steps=20, restarts=2, **switches):
    network = {"type": "pnn", "method": "paper", "activation": cell, "negation": cell}
    network |= {"steps": steps, "restarts": restarts, "paper": {"draws": 4} | switches}
    return {"data": {"source": "sklearn:iris"}, "network": network, "conditions": "paper"}


def posed(kit, hidden=(3,), **options):
    task = parse_task(Document(settings(**options), Path("task")))
    dataset = load_dataset(task, kit)
    topology = pose(task, kit, dataset).topology(hidden, activate_outputs=True)
    return task, dataset, paper.model_of(task, kit, topology)


def trained(kit, **options):
    task, dataset, model = posed(kit, **options)
    return model, *paper.best_restart(task, dataset, model, 0.1, silent)


@pytest.fixture(scope="module")
def model(kit):
    return posed(kit, sharing="neuron")[2]


def seeded():
    return torch.Generator().manual_seed(0)


@given(st.integers(0, 999), st.floats(0.1, 100))
def test_any_parameters_give_sizings_within_the_table(model, seed, scale):
    cells, space = model.negations, model.negations.space
    parameters = scale * torch.randn(2, 7, 7, generator=torch.Generator().manual_seed(seed))
    sizings = cells.sizings(parameters).numpy()
    assert (sizings >= space.least * 0.9999).all() and (sizings <= space.most * 1.0001).all()
    assert all((sizings[..., large] >= sizings[..., small]).all() for large, small in space.larger)


def test_conductances_are_projected_and_the_gradient_passes_straight_through(model):
    wanted = torch.tensor([0.01, -0.07, 3.0, -40.0], requires_grad=True)
    printable = model.conductances(wanted)
    printable.sum().backward()
    assert printable.tolist() == pytest.approx([0, 0.1, 3, 10])
    assert wanted.grad.tolist() == [1, -1, 1, -1]


def test_the_model_is_the_circuit_where_nothing_loads_a_cell(kit):
    """These cells' gates draw no current, and a crossbar of gigaohms next to none."""
    _, _, model = posed(kit, hidden=(3, 2), cell="inverter", sharing="neuron")
    random, start = seeded(), model.initial(1, seeded())
    parameters = Tensors.of([x + 0.2 * torch.randn(x.shape, generator=random) for x in start.flat])
    volts = torch.rand(4, 50, generator=random)
    believed = model.outputs(parameters, model.draw(1, 0, random), volts)[0, 0].T.numpy()
    values = model.values(parameters)
    for layer in model.topology.layers:
        values[layer.columns] *= 1e4
    circuit = model.topology.draft(values).circuit
    found = Bench(circuit, kit, Conditions()).measure(volts.T.double().numpy()).volts
    assert np.abs(found - believed).mean() < 0.04  # a tanh is that far from these curves
    assert np.corrcoef(found.ravel(), believed.ravel())[0, 1] > 0.95


def test_every_part_is_drawn_alone_within_the_tolerance(model):
    factors = torch.cat([x.flatten(1) for x in model.draw(500, 0.1, seeded()).flat], dim=1).numpy()
    assert factors.shape[1] == 3 * 6 + 3 * 5 + (7 + 6) * 7
    assert 0.9 <= factors.min() < 0.901 and 1.099 < factors.max() <= 1.1
    assert np.abs(np.corrcoef(factors.T) - np.eye(factors.shape[1])).max() < 0.25


@pytest.mark.parametrize(("sharing", "distinct"), [("network", 1), ("layer", 2), ("neuron", 6)])
def test_cells_are_shared_as_asked(kit, sharing, distinct):
    model, parameters, _ = trained(kit, sharing=sharing)
    values = model.values(parameters)
    cells = [cell for layer in model.topology.layers for cell in layer.activations]
    assert len({tuple(values[cell]) for cell in cells}) == distinct


def test_only_learned_cells_move(kit):
    for cells, moves in [("fixed", False), ("learned", True)]:
        model, parameters, _ = trained(kit, cells=cells)
        start = model.initial(1, seeded())
        assert torch.equal(parameters.negations, start.negations) != moves
        assert torch.equal(parameters.activations, start.activations) != moves


def test_only_variation_aware_training_sees_the_tolerance(kit):
    for training, sees in [("nominal", False), ("variation_aware", True)]:
        task, dataset, model = posed(kit, training=training)
        runs = (paper.best_restart(task, dataset, model, t, silent)[0] for t in (0.05, 0.1))
        assert torch.equal(*(run.crossbars[0] for run in runs)) != sees


def test_each_restart_keeps_its_best_epoch_and_stops_when_patience_runs_out(kit):
    task, dataset, model = posed(kit, patience=3, restarts=3)
    history = list(islice(paper.training_run(task, dataset, model, 0.1), 400))
    last = history[-1]
    assert len(history) == last.epoch.max() + 3 + 1 < 400
    for restart, epoch in enumerate(last.epoch):
        then = history[epoch].parameters.crossbars[0][restart]
        assert torch.equal(last.parameters.crossbars[0][restart], then)
        assert np.diff([0, *{int(best.epoch[restart]): 0 for best in history}]).max() <= 3
    assert torch.equal(
        last.winner.crossbars[0][0], last.parameters.crossbars[0][last.loss.argmin()]
    )


def test_a_batch_too_large_for_memory_is_refused_at_once(kit):
    with pytest.raises(InputError, match=r"network.method.*lower network.paper.rows"):
        trained(kit, restarts=256, draws=1000)


def test_the_report_has_what_the_surrogate_believed_beside_what_the_circuit_does(tmp_path):
    report = circuitc.compile(settings(steps=200, training="nominal"), tmp_path / "build").report
    assert report["accuracy"]["surrogate"] >= 0.9
    assert report["accuracy"]["ngspice"] == report["accuracy"]["nominal"]
    assert {report["checks"][name] for name in ("drc", "lvs", "bom", "ranges", "ngspice")} == {
        "pass"
    }
