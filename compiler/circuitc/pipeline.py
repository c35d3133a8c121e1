"""The stages of a compile, in order."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from circuitc.backends.files import build_files
from circuitc.build import Build
from circuitc.circuit.design import Design, columns_of, drive
from circuitc.circuit.names import design_name, folder_name
from circuitc.circuit.vectors import Vectors, evenly
from circuitc.data import Dataset, load_dataset
from circuitc.data.images import image_files
from circuitc.data.loading import Given
from circuitc.errors import InputError
from circuitc.layout import lay_out
from circuitc.process.kit import Kit, kit_folder, load_kit
from circuitc.progress import Progress, silent
from circuitc.publish.documents import documents
from circuitc.publish.folder import REPORT, digests, earlier_design, publish, require_writable
from circuitc.publish.report import report
from circuitc.signoff.folder import check
from circuitc.signoff.verdict import Verdict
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
    require_writable(folder)
    dataset = load_dataset(task, kit, given)
    notes = list(dataset.notes)

    fingerprint = _fingerprint(task, kit, dataset)
    scratch = folder.resolve().with_name(f".{folder.resolve().name}.checkpoints")
    design = None if retrain else earlier_design(folder)
    if reused := bool(design and design.fingerprint == fingerprint):
        progress("Reusing the trained design", 1, 1)
    else:
        frontend = import_module(f"circuitc.frontend.{task.network.type}")
        design = frontend.synthesize(task, kit, dataset, progress, scratch / fingerprint[:16])
    assert design
    design = _labelled(design, task, fingerprint)

    progress("Writing and signing off", 0, 3)
    vectors = _test_vectors(design, dataset)
    layout = lay_out(design, task.layout) if kit.geometry else None
    files = build_files(design, vectors, layout)
    progress("Writing and signing off", 1, 3)
    verdict = _sign_off(files)
    progress("Writing and signing off", 2, 3)
    figures = report(design, vectors, verdict, notes)
    files |= verdict.files | documents(design, layout, vectors, figures, files)
    figures["files"] = digests(files)
    publish(folder, files | {REPORT: json.dumps(figures, indent=1).encode()})
    shutil.rmtree(scratch, ignore_errors=True)
    progress("Writing and signing off", 3, 3)
    return Build(folder, design, reused)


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


def _labelled(design: Design, task: Task, fingerprint: str) -> Design:
    """The design with the settings that training does not see."""
    circuit = design.circuit.model_copy(update={"name": design_name(task.name)})
    settings = {"name": task.name, "layout": task.layout, "fingerprint": fingerprint}
    if design.oscillation:
        scoring = task.network.model_dump(include=_SCORING)
        settings["oscillation"] = design.oscillation.model_copy(update=scoring)
    return design.model_copy(update={"circuit": circuit, **settings})


def _test_vectors(design: Design, dataset: Dataset) -> Vectors:
    count = len(dataset.test.labels)
    rows = evenly(count, design.oscillation.images if design.oscillation else count)
    values = dataset.test.values[rows][:, columns_of(design.inputs, dataset.inputs)]
    inputs = drive(design.inputs, values)
    return Vectors(inputs, simulator(design).respond(design, inputs), dataset.test.labels[rows])


def _sign_off(files: Mapping[str, bytes]) -> Verdict:
    with tempfile.TemporaryDirectory(prefix="circuitc-") as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        return check(Path(folder))
