"""From a task to the network that training starts with."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from circuitc.circuit.design import Input, drive
from circuitc.circuit.graph import MAX_PARTS, MAX_PORTS
from circuitc.circuit.oscillation import MAX_PERIODS, MIN_PERIODS
from circuitc.data.dataset import Dataset, Rows
from circuitc.errors import InputError
from circuitc.frontend.onn import architectures, patterns
from circuitc.frontend.onn.network import CLOCK, INLET, Network
from circuitc.frontend.onn.recipe import RECIPES, Recipe
from circuitc.frontend.onn.response import Response, measure
from circuitc.kit import Kit
from circuitc.kit.ring import Ring
from circuitc.process.area import circuit_area, require_room
from circuitc.process.conditions import Conditions, resolve
from circuitc.spec.onn import Architecture, Onn
from circuitc.spec.task import Task
from circuitc.spec.units import pretty

MAX_CANDIDATES = 150_000
_RESISTORS_IF_FULL = 2000
"""Many more make ngspice's matrix dense, and a single image then takes hours."""
_MAX_SPEEDUP = 2.5


@dataclass(frozen=True)
class Problem:
    task: Task
    settings: Onn
    kit: Kit
    ring: Ring
    dataset: Dataset

    @cached_property
    def architecture(self) -> Architecture:
        classes, asked = len(self.dataset.classes), self.settings.architecture
        if asked == "binary" and classes > 2:
            remedy = "choose two with `data.classes`, or use `feedforward`"
            raise self.task.error("network.architecture", f"has {classes} classes; {remedy}")
        return asked or ("binary" if classes == 2 else "feedforward")

    @cached_property
    def conditions(self) -> Conditions:
        return resolve(self.task, self.kit)

    @cached_property
    def response(self) -> Response:
        taps = self.settings.taps or RECIPES[self.architecture].taps
        if max(taps) > self.ring.stages:
            raise self.task.error("network.taps", f"a ring has nodes 1 to {self.ring.stages}")
        one_way = self.architecture == "layered" and bool(self.ring.buffer(self.kit.ground))
        return measure(self.kit, taps, one_way, self.conditions)

    @cached_property
    def recipe(self) -> Recipe:
        keys = {"steps", "tuning_steps", "hidden", "resistors"}
        recipe = RECIPES[self.architecture]
        pull = abs(self.response.sensitivity[INLET - 1, 0]) * self.ring.max_drive
        given: dict[str, Any] = {"periods": round(recipe.periods / np.clip(pull, 1, _MAX_SPEEDUP))}
        if self._coupling == "full" and self.settings.rule == "trained":
            given["resistors"] = _RESISTORS_IF_FULL
        given |= self.settings.model_dump(include=keys, exclude_none=True)
        if self.settings.time:
            given["periods"] = round(self.settings.time * self.response.frequency)
            if not MIN_PERIODS <= given["periods"] <= MAX_PERIODS:
                ends = (
                    pretty(n / self.response.frequency, "s") for n in (MIN_PERIODS, MAX_PERIODS)
                )
                message = "must lie from {} to {} for the kit's ring".format(*ends)
                raise self.task.error("network.time", message)
        return replace(recipe, **given)

    @cached_property
    def inputs(self) -> tuple[Input, ...]:
        """A feature's range becomes the phases from 0 to π."""
        keys = ("gain", "offset", "min", "max")
        return tuple(
            pad.model_copy(update={key: np.pi * getattr(pad, key) for key in keys})
            for pad in self.dataset.inputs
        )

    @cached_property
    def train(self) -> Rows:
        """As phases."""
        rows = self.dataset.train
        return Rows(drive(self.inputs, rows.values).astype(np.float32), rows.labels)

    @cached_property
    def patterns(self) -> np.ndarray | None:
        if self.architecture != "memory":
            return None
        if self.settings.patterns:
            found = patterns.from_folder(self.settings.patterns, self.dataset, self.task)
        else:
            found = patterns.class_means(self.train, len(self.dataset.classes))
        if len(np.unique(found, axis=0)) < len(found):
            remedy = "give a folder of distinct images as `network.patterns`"
            raise self.task.error("network", f"two classes have the same pattern; {remedy}")
        return found

    @cached_property
    def network(self) -> Network:
        """With every resistor that training may use."""
        inputs, classes = len(self.inputs), len(self.dataset.classes)
        lateral = architectures.lateral_pairs(self._coupling, inputs, self.dataset.image_shape)
        hidden, tapping = self.recipe.hidden, self.response.tapping
        network = architectures.build(self.architecture, tapping, inputs, classes, lateral, hidden)
        self._require_feasible(network)
        return network

    @property
    def most_input_rings(self) -> int:
        """Each needs a port, and so does each clock, output and rail."""
        clocks, outputs = (self.network.features == CLOCK).sum(), len(self.network.outputs) + 1
        return int(MAX_PORTS - clocks - outputs - len(self.kit.rails))

    @property
    def _coupling(self) -> str:
        asked, is_image = self.settings.coupling, self.dataset.image_shape is not None
        if asked == "neighbors" and not is_image:
            raise self.task.error("network.coupling", "a table has no neighbours; use `full`")
        if asked or self.architecture == "layered":
            return asked or "none"
        return "neighbors" if is_image and self.settings.rule == "trained" else "full"

    def _require_feasible(self, network: Network) -> None:
        remedy = "use `coupling: neighbors`, a smaller `data.resize` or fewer classes"
        stages, candidates = network.rings * self.ring.stages, len(network.sources)
        if candidates > MAX_CANDIDATES or candidates + 4 * stages > MAX_PARTS:
            size = f"{network.rings:,} rings and {candidates:,} resistors between them"
            limits = f"{MAX_CANDIDATES:,} such resistors and {MAX_PARTS:,} parts"
            raise self.task.error("network", f"needs {size}, past the limit of {limits}; {remedy}")
        if self.architecture == "memory" and 2 * network.rings + len(self.kit.rails) > MAX_PORTS:
            cause = f"a memory has two ports for each pixel, and the limit is {MAX_PORTS:,}"
            raise self.task.error("data.resize", f"{cause}; use a smaller size")
        if not self.kit.geometry:
            return
        kit, pads = self.kit, network.rings + len(network.outputs) + 3
        least = stages * sum(
            slot.device.area(kit, slot.ranges, {name: r[0] for name, r in slot.ranges.items()})
            for slot in self.ring.stage(kit.ground).parts.values()
        )
        try:
            require_room(kit, circuit_area(kit, least, pads), pads)
        except InputError as error:
            raise self.task.error("network", f"{error}, or `pdk: ideal_ring`") from None


def pose(task: Task, kit: Kit, dataset: Dataset) -> Problem:
    assert isinstance(task.network, Onn)
    if not kit.ring:
        raise task.error("pdk", f"the kit {kit.name} has no ring for an ONN; use egt or ideal_ring")
    for effect in ("sensor_noise", "source_resistance"):
        if getattr(task.variation, effect):
            raise task.error(f"variation.{effect}", "applies to a pNN's input volts; remove it")
    return Problem(task, task.network, kit, kit.ring, dataset)
