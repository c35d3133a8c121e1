"""A cell's surrogate: a small network from a sizing to the tanh nearest to its transfer curve."""

import hashlib
import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from circuitc.errors import InputError
from circuitc.kit import Kit
from circuitc.kit.cells import Cell
from circuitc.kit.migration import stage_facts
from circuitc.kit.sizing import SizingSpace

_DC_KEYS = {"current", "threshold", "softness", "saturation", "exponent", "off_conductance"}


@dataclass(frozen=True)
class Surrogate:
    layers: tuple[tuple[np.ndarray, np.ndarray], ...]
    """Weights and biases, from the logarithms of a sizing to offset, swing, trip and log gain."""

    def shapes(self, sizings: Any, xp: Any = np) -> Any:
        """Offset, swing, trip and gain along the last axis. `xp` is numpy or torch."""
        signal = xp.log(sizings)
        for depth, (weights, biases) in enumerate(self.layers):
            signal = xp.tanh(signal) if depth else signal
            signal = signal @ xp.asarray(weights) + xp.asarray(biases)
        return xp.concatenate([signal[..., :3], xp.exp(signal[..., 3:])], axis=-1)


@dataclass(frozen=True)
class Subject:
    """A kit's cell in one job. For a negative weight, it ends at its `inverted` net."""

    kit: Kit
    name: str
    negation: bool = False

    @property
    def cell(self) -> Cell:
        whole = self.kit.cells[self.name]
        return whole.as_negation(set(self.kit.rails)) if self.negation else whole

    @property
    def shortened(self) -> bool:
        return self.cell != self.kit.cells[self.name]

    def path(self, kit_folder: Path) -> Path:
        return kit_folder / "surrogates" / f"{self.name}{'-negation' * self.shortened}.npz"

    @property
    def digests(self) -> list[str]:
        """Of all that the transfer curves depend on: as it is written now, then as in format 1."""
        kit, cell = self.kit, self.cell
        assert kit.transistor
        model = kit.transistor.model_dump(include=_DC_KEYS)
        parts = [
            [part.kind, [kit.rails.get(net, net) for net in part.wiring], part.ranges]
            for part in cell.parts.values()
        ]
        forms: list[list] = [[parts, cell.larger, model, kit.transistor.polarity or "n"]]
        if kit.format == 1 and kit.transistor.polarity != "p":
            forms.append([stage_facts(cell, kit.rails), model])
        return [hashlib.sha256(json.dumps(x, sort_keys=True).encode()).hexdigest() for x in forms]


def surrogate_file(surrogate: Surrogate, subject: Subject) -> bytes:
    """Plain arrays, with the digest of what they stand for."""
    arrays: dict[str, Any] = {"digest": subject.digests[0]}
    for depth, (weights, biases) in enumerate(surrogate.layers):
        arrays |= {f"weights{depth}": weights, f"biases{depth}": biases}
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def load_surrogate(subject: Subject, kit_folder: Path) -> Surrogate:
    """The kit's surrogate of this very cell and transistor."""
    path = subject.path(kit_folder)
    remedy = f"run `circuitc characterize {subject.name} --pdk {kit_folder}"
    remedy += " --negation`" if subject.shortened else "`"
    try:
        with np.load(path, allow_pickle=False) as stored:
            digest = str(stored["digest"])
            layers = [
                (stored[f"weights{i}"].astype("f4"), stored[f"biases{i}"].astype("f4"))
                for i in range(len(stored.files) // 2)
            ]
        if digest not in subject.digests:
            raise InputError(f"{path}: made for another cell, transistor or supply; {remedy}")
        surrogate = Surrogate(tuple(layers))
        probe = surrogate.shapes(SizingSpace.of(subject.cell).least)
        usable = probe.shape == (4,) and np.isfinite(probe).all()
    except FileNotFoundError:
        raise InputError(f"{path}: the kit has no surrogate of this cell; {remedy}") from None
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile):
        usable = False
    if not usable:
        raise InputError(f"{path}: not a surrogate; {remedy}")
    return surrogate
