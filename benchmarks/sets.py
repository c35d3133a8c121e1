"""Tasks for the benchmarks, among them the 13 sets of the pNN paper in its own splits."""

from pathlib import Path


def folders(data):
    return sorted(path for path in (data / "benchmarks").iterdir() if path.is_dir())


def task_for(folder, conditions="paper", volts=False, network=None, **sections):
    splits = {"source": "train.csv", "validation": "validation.csv", "test": "test.csv"}
    data = {role: str(folder.resolve() / file) for role, file in splits.items()}
    return {
        "name": folder.name,
        "data": data | {"label": "label", "volts": volts},
        "network": {"type": "pnn", "hidden": [3]} | (network or {}),
        "conditions": conditions,
        **sections,
    }


def loaded(settings, folder=Path()):
    """The task, its kit and its rows."""
    from circuitc.data import load_dataset
    from circuitc.kit import load_kit
    from circuitc.spec.document import Document
    from circuitc.spec.task import parse_task

    task = parse_task(Document(settings, folder / "task.yaml"))
    kit = load_kit(task.pdk)
    return task, kit, load_dataset(task, kit)
