"""The stages of a compile, in order."""

from pathlib import Path

from circuitc import frontend
from circuitc.build import Build
from circuitc.circuit.names import folder_name
from circuitc.data import load_dataset
from circuitc.data.loading import Given
from circuitc.errors import InputError
from circuitc.frontend import holdout
from circuitc.kit import Kit, kit_folder, load_kit
from circuitc.layout import lay_out, require_copies
from circuitc.progress import Progress, silent, step
from circuitc.publish.documents import signed_off
from circuitc.publish.folder import publish, require_writable
from circuitc.publish.reuse import Checkpoints
from circuitc.spec.task import Task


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

    fingerprint = frontend.fingerprint(task, kit, dataset)
    checkpoints = Checkpoints(folder, fingerprint)
    reused = None if retrain else checkpoints.trained_before()
    design = reused or (
        frontend.synthesize(task, kit, dataset, progress, checkpoints.training).printable()
    )
    design = frontend.with_settings(design, task, fingerprint)
    design, vectors = holdout.with_test_rows(design, dataset)

    with checkpoints.keeping(design):
        with step(progress, "Laying out"):
            layout = lay_out(design, task.layout) if kit.geometry else None
        files, report = signed_off(design, layout, vectors, dataset.notes, progress)
        publish(folder, files)
    return Build(folder, design, bool(reused), report)


def _kit(task: Task) -> Kit:
    try:
        folder = kit_folder(task.pdk, task.folder)
    except InputError as error:
        raise task.error("pdk", str(error)) from None
    return load_kit(folder)
