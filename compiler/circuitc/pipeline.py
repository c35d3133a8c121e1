"""The stages of a compile, in order."""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from circuitc.backends.files import build_files
from circuitc.build import Build
from circuitc.circuit.design import FORMAT, Design, drive, load_design
from circuitc.circuit.holdout import Holdout, column_name
from circuitc.circuit.names import design_name, folder_name
from circuitc.circuit.vectors import Vectors, evenly
from circuitc.data import Dataset, load_dataset
from circuitc.data.images import image_files
from circuitc.data.loading import Given
from circuitc.errors import CircuitcError, InputError
from circuitc.frontend import rivals, synthesize
from circuitc.kit import Kit, kit_folder, load_kit
from circuitc.layout import lay_out, require_copies
from circuitc.progress import Progress, silent
from circuitc.publish.documents import with_documents
from circuitc.publish.folder import earlier_design, publish, require_writable
from circuitc.sim import simulator
from circuitc.spec.onn import Onn
from circuitc.spec.task import Task
from circuitc.version import __version__

_SCORING = {"images", "ngspice_images"}


def compile_task(
    task: Task,
    output: Path | None = None,
    given: Given | None = None,
    progress: Progress = silent,
    retrain: bool = False,
) -> Build:
    folder = output or Path("build", folder_name(task.name))
    kit = _kit(task)
    require_copies(kit, task.layout)
    require_writable(folder)
    dataset = load_dataset(task, kit, given)

    fingerprint = _fingerprint(task, kit, dataset)
    scratch = folder.resolve().with_name(f".{folder.resolve().name}.checkpoints")
    unpublished = scratch / f"{fingerprint[:16]}.json"
    design = None if retrain else _trained_before(folder, unpublished, fingerprint)
    if reused := bool(design):
        progress("Reusing the trained design", 1, 1)
    else:
        design = synthesize(task, kit, dataset, progress, scratch / fingerprint[:16]).printable()
    assert design
    design = _labelled(design, task, dataset, fingerprint)
    is_kept = _keep(design, unpublished)

    try:
        progress("Writing and signing off", 0, 3)
        vectors = _test_vectors(design, dataset)
        layout = lay_out(design, task.layout) if kit.geometry else None
        files = build_files(design, vectors, layout)
        progress("Writing and signing off", 1, 3)
        files = with_documents(design, layout, vectors, files, dataset.notes)
        progress("Writing and signing off", 2, 3)
        publish(folder, files)
    except CircuitcError as error:
        if is_kept:
            error.args = (
                f"{error}\nthe trained design is kept, for the next compile into {folder}",
            )
        raise
    shutil.rmtree(scratch, ignore_errors=True)
    progress("Writing and signing off", 3, 3)
    return Build(folder, design, reused)


def _trained_before(folder: Path, unpublished: Path, fingerprint: str) -> Design | None:
    """The design of a compile that stopped after training, or else that of the last build."""
    try:
        design: Design | None = load_design(unpublished)
    except InputError:
        design = earlier_design(folder)
    return design if design and design.fingerprint == fingerprint else None


def _keep(design: Design, path: Path) -> bool:
    """A compile goes on even where it cannot write beside its folder."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        return bool(path.write_text(design.to_json(), encoding="utf-8"))
    return False


def _kit(task: Task) -> Kit:
    try:
        folder = kit_folder(task.pdk, task.folder)
    except InputError as error:
        raise task.error("pdk", str(error)) from None
    return load_kit(folder)


def _fingerprint(task: Task, kit: Kit, dataset: Dataset) -> str:
    """A digest of all that training depends on. The data's rows stand in for its file names."""
    unseen: dict[str, Any] = dict.fromkeys(("name", "layout", "pdk", "data"), True)
    settings = task.model_dump_json(exclude=unseen | {"network": _SCORING | {"patterns"}})
    digest = hashlib.sha256(
        f"{__version__} {settings} {task.data.volts} {dataset.digest()}".encode()
    )
    digest.update(kit.model_dump_json().encode())
    files = sorted(kit_folder(task.pdk, task.folder).glob("surrogates/*.npz"))
    if isinstance(task.network, Onn) and task.network.patterns:
        files += image_files(task.network.patterns)
        digest.update(b"own patterns")
    for file in files:
        digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()


def _labelled(design: Design, task: Task, dataset: Dataset, fingerprint: str) -> Design:
    """The design with the settings that training does not see."""
    circuit = design.circuit.model_copy(update={"name": design_name(task.name)})
    settings = {"name": task.name, "layout": task.layout, "fingerprint": fingerprint}
    if design.oscillation:
        scoring = task.network.model_dump(include=_SCORING)
        settings["oscillation"] = design.oscillation.model_copy(update=scoring)
    design = design.model_copy(update={"circuit": circuit, "format": FORMAT, **settings})
    return design.model_copy(update={"holdout": _holdout(design, dataset)})


def _holdout(design: Design, dataset: Dataset) -> Holdout:
    sample = evenly(len(dataset.train.labels), rivals.MAX_ROWS)
    training = dataset.train.values[sample], dataset.train.labels[sample], len(dataset.classes)
    return Holdout(
        rows=len(_test_rows(design, dataset)),
        grouped=dataset.test.groups is not None,
        columns=tuple(map(column_name, dataset.inputs)),
        threshold=rivals.fit_threshold(*training),
        logistic=rivals.fit_logistic(*training),
    )


def _test_rows(design: Design, dataset: Dataset) -> np.ndarray:
    count = len(dataset.test.labels)
    return evenly(count, design.oscillation.images if design.oscillation else count)


def _test_vectors(design: Design, dataset: Dataset) -> Vectors:
    assert design.holdout
    test, rows = dataset.test, _test_rows(design, dataset)
    values, groups = test.values[rows], None if test.groups is None else test.groups[rows]
    inputs = drive(design.inputs, values[:, design.holdout.positions(design.inputs)])
    outputs = simulator(design).respond(design, inputs)
    return Vectors(inputs, outputs, test.labels[rows], values, groups)
