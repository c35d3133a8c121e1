"""Training: from a task and its rows to a draft of the circuit."""

import hashlib
from pathlib import Path
from typing import Any

from circuitc.circuit.design import FORMAT, Design
from circuitc.circuit.names import design_name
from circuitc.data import Dataset
from circuitc.data.images import image_files
from circuitc.kit import Kit, kit_folder
from circuitc.middle import Trained
from circuitc.progress import Progress
from circuitc.spec.onn import Onn
from circuitc.spec.task import Task
from circuitc.version import __version__

_SCORING = {"images", "ngspice_images"}
"""Keys of `network` that training does not see."""


def synthesize(
    task: Task, kit: Kit, dataset: Dataset, progress: Progress, scratch: Path
) -> Trained:
    """A long training keeps its checkpoints in `scratch`."""
    # The ONN front end needs torch, whose import takes longer than a small pNN's whole training.
    if isinstance(task.network, Onn):
        from circuitc.frontend import onn

        return onn.synthesize(task, kit, dataset, progress, scratch)
    from circuitc.frontend import pnn

    return pnn.synthesize(task, kit, dataset, progress)


def fingerprint(task: Task, kit: Kit, dataset: Dataset) -> str:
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


def with_settings(design: Design, task: Task, fingerprint: str) -> Design:
    """A trained design, with the task's settings that training does not see."""
    circuit = design.circuit.model_copy(update={"name": design_name(task.name)})
    settings = {"name": task.name, "layout": task.layout, "fingerprint": fingerprint}
    if design.oscillation:
        scoring = task.network.model_dump(include=_SCORING)
        settings["oscillation"] = design.oscillation.model_copy(update=scoring)
    return design.model_copy(update={"circuit": circuit, "format": FORMAT, **settings})
