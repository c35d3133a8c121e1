"""Tasks for the 13 sets of the pNN paper, in the paper's own splits."""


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
