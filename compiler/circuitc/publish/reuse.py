"""Keeps training's results beside a build folder, so that a stopped compile need not train anew."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from circuitc.circuit.design import Design
from circuitc.errors import CircuitcError, InputError
from circuitc.publish.folder import earlier_design
from circuitc.stored import load_design


class Checkpoints:
    def __init__(self, folder: Path, fingerprint: str) -> None:
        self._folder, self._fingerprint = folder, fingerprint
        self._root = folder.resolve().with_name(f".{folder.resolve().name}.checkpoints")
        self._design = self._root / f"{fingerprint[:16]}.json"
        self.training = self._root / fingerprint[:16]
        """Where a long training saves its state."""

    def trained_before(self) -> Design | None:
        """The design of a compile that stopped after training, or else that of the last build."""
        try:
            design: Design | None = load_design(self._design)
        except InputError:
            design = earlier_design(self._folder)
        return design if design and design.fingerprint == self._fingerprint else None

    @contextmanager
    def keeping(self, design: Design) -> Iterator[None]:
        """Until the block succeeds. It runs even where nothing can be written beside the folder."""
        note = ""
        with suppress(OSError):
            self._root.mkdir(parents=True, exist_ok=True)
            self._design.write_text(design.to_json(), encoding="utf-8")
            note = f"\nthe trained design is kept, for the next compile into {self._folder}"
        try:
            yield
        except CircuitcError as error:
            error.args = (f"{error}{note}",)
            raise
        shutil.rmtree(self._root, ignore_errors=True)
