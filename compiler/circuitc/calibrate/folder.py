"""Kits as files: copied, changed key by key, and written whole or not at all."""

import re
import tempfile
from collections.abc import Iterable, Mapping
from functools import reduce
from pathlib import Path
from typing import Any, get_args

import yaml

from circuitc.calibrate.changes import Change
from circuitc.errors import InputError
from circuitc.kit import Basis, load_kit
from circuitc.kit.migration import migrated
from circuitc.spec.document import read_document
from circuitc.spec.units import pretty


def kit_files(source: Path, target: Path) -> dict[str, bytes]:
    """The files of the kit at `source`, under the name of the folder `target`."""
    paths = [*source.glob("[!.]*.yaml"), *source.glob("surrogates/*.npz")]
    files = {path.relative_to(source).as_posix(): path.read_bytes() for path in sorted(paths)}
    name = re.sub(r"[^\w .+-]", "_", target.resolve().name)[:60]
    line = yaml.safe_dump({"name": name}).strip().encode()
    files["kit.yaml"] = re.sub(rb"(?m)^name:.*", lambda _: line, files["kit.yaml"])
    return files


def changed_files(source: Path, changes: Iterable[Change]) -> dict[str, bytes]:
    """The YAML files that hold a changed key. They keep their marks and notes, but no comments."""
    paths = source.glob("[!.]*.yaml")
    contents = {path.name: migrated(read_document(path).content)[0] for path in paths}
    touched = set()
    for change in changes:
        section = str(change.key[0])
        file = next((f for f in contents if section in contents[f]), f"{section}.yaml")
        parent: Any = reduce(_inside, change.key[:-1], contents.setdefault(file, {}))
        parent[change.key[-1]] = {change.basis: written(change), "note": change.note}
        touched.add(file)
    options: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "width": 200}
    return {
        file: yaml.dump(contents[file], Dumper=_Dumper, encoding="utf-8", **options)
        for file in sorted(touched)
    }


def written(change: Change) -> str | list[str]:
    """To three digits, as a kit's author would write it."""

    def quantity(value: float) -> str:
        return f"{value:.3g}{change.unit}" if change.unit in "%" else pretty(value, change.unit)

    value = change.value
    return [quantity(end) for end in value] if isinstance(value, tuple) else quantity(value)


def require_free(target: Path) -> None:
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise InputError(f"{target}: exists, and a kit is never overwritten; name a new folder")


def write_kit(target: Path, files: Mapping[str, bytes]) -> None:
    """Only a kit that loads reaches `target`."""
    require_free(target)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".circuitc-", dir=target.parent) as scratch:
            draft = Path(scratch) / "kit"
            for name, content in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
            try:
                load_kit(draft)
            except InputError as invalid:
                problems = str(invalid).replace(str(draft), str(target))
                raise InputError(f"{problems}\nThe new kit was not written.") from None
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{target}: {error.strerror}; name another folder") from None


def _inside(parent: Any, step: str | int) -> Any:
    return parent[step] if isinstance(step, int) else parent.setdefault(step, {})


class _Dumper(yaml.SafeDumper):
    """Kits are read as text, so numbers need no quotes; a marked value stays on one line."""

    yaml_implicit_resolvers: dict = {}  # noqa: RUF012

    def represent_data(self, data: Any) -> yaml.Node:
        node = super().represent_data(str(data) if isinstance(data, str) else data)
        if isinstance(node, yaml.CollectionNode):
            marked = isinstance(data, dict) and data.keys() & set(get_args(Basis))
            listed = isinstance(data, list | tuple) and not any(
                isinstance(item, dict) for item in data
            )
            node.flow_style = bool(marked or listed)
        return node
