"""Runs a sweep. Workers get all they need as arguments and send the files back."""

import hashlib
import json
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from circuitc.circuit.names import slug
from circuitc.data import Dataset, load_dataset
from circuitc.errors import CircuitcError, InputError
from circuitc.kit import kit_folder, load_kit
from circuitc.progress import Progress, silent
from circuitc.publish.folder import publish, require_writable
from circuitc.spec.task import Task
from circuitc.stored import REPORT
from circuitc.sweep.grid import Point
from circuitc.sweep.results import POINTS, RESULT_FILES, Outcome
from circuitc.sweep.workers import Jobs, Results, on_cores
from circuitc.version import __version__

Files = dict[str, bytes]
Runner = Callable[[Callable[..., Any], Jobs], Results]

# numba's default threading layer aborts when two threads enter it, as a Dask worker's would.
_ONE_AT_A_TIME = threading.Lock()


def run_sweep(
    points: list[Point], folder: Path, runner: Runner = on_cores, progress: Progress = silent
) -> list[Outcome]:
    """Compile each point into a folder of its own, unless an earlier run has done so."""
    require_writable(folder, () if (folder / POINTS).is_dir() else RESULT_FILES)
    cargo = _Cargo()
    names: list[str] = []
    jobs: dict[str, tuple[Task, Dataset, Files]] = {}
    errors: dict[str, str] = {}
    for point in points:
        try:
            dataset, kit, digest = cargo.load(point.task)
        except InputError as error:
            names.append(_name(point, ""))
            errors[names[-1]] = str(error)
            continue
        names.append(_name(point, digest))
        if _report(folder / POINTS / names[-1]) is None:
            jobs[names[-1]] = (point.task, dataset, kit)
    if len(errors) == len(points):
        raise InputError("\n".join(dict.fromkeys(errors.values())))

    (folder / POINTS).mkdir(parents=True, exist_ok=True)
    reused = len(points) - len(jobs) - len(errors)
    step = f"Compiling {len(jobs)} of {len(points)} points ({reused} built before)"
    progress(step, 0, len(jobs))
    for done, (name, result) in enumerate(runner(compile_point, jobs) if jobs else (), 1):
        try:
            if isinstance(result, BaseException):
                raise result
            publish(folder / POINTS / name, result)
        except Exception as error:
            errors[name] = str(error) if isinstance(error, CircuitcError) else repr(error)
        progress(step, done, len(jobs))
    return [
        Outcome(point.settings, name, _report(folder / POINTS / name), errors.get(name, ""))
        for point, name in zip(points, names, strict=True)
    ]


def compile_point(task: Task, dataset: Dataset, kit: Files) -> Files:
    from circuitc.pipeline import compile_task

    with _ONE_AT_A_TIME, tempfile.TemporaryDirectory(prefix="circuitc-") as scratch:
        for name, content in kit.items():
            Path(scratch, "kit", name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, "kit", name).write_bytes(content)
        here = task.model_copy(update={"pdk": str(Path(scratch, "kit"))})
        build = compile_task(here, Path(scratch, "build"), dataset)
        return {
            name: (build.folder / name).read_bytes() for name in (*build.report["files"], REPORT)
        }


class _Cargo:
    """The data and the kit of each point, loaded once for all the points that share them."""

    def __init__(self) -> None:
        self._loaded: dict[tuple[object, ...], tuple[Dataset, Files, str]] = {}

    def load(self, task: Task) -> tuple[Dataset, Files, str]:
        key = (task.data, task.pdk, task.network.type)
        if key not in self._loaded:
            root = kit_folder(task.pdk, task.folder)
            dataset = load_dataset(task, load_kit(root))
            paths = sorted([*root.glob("[!.]*.yaml"), *root.glob("surrogates/*.npz")])
            kit = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
            digest = hashlib.sha256(b"".join(kit.values())).hexdigest() + dataset.digest()
            self._loaded[key] = dataset, kit, digest
        return self._loaded[key]


def _name(point: Point, inputs: str) -> str:
    """The point's settings, and a digest of all that its build depends on."""
    words = slug(" ".join(f"{key.split('.')[-1]} {text}" for key, text in point.settings.items()))
    digest = hashlib.sha256(f"{__version__} {point.task.model_dump_json()} {inputs}".encode())
    return f"{words[:60] or 'point'}-{digest.hexdigest()[:10]}"


def _report(build: Path) -> dict[str, Any] | None:
    """A build's report is the last of its files to arrive."""
    with suppress(OSError, ValueError):
        return json.loads((build / REPORT).read_bytes())
    return None
