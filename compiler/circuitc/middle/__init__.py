"""The passes from a trained draft to a printable circuit, for any kind of network."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from circuitc.circuit.design import Design
from circuitc.circuit.draft import Draft, Freedom
from circuitc.circuit.graph import Circuit
from circuitc.circuit.verify import connection_faults
from circuitc.errors import CircuitcError
from circuitc.kit import Kit
from circuitc.middle.prune import prune, wire_negligible
from circuitc.middle.quantize import number_parts, quantize

Pass = Callable[[Draft, Kit], Draft]

PASSES: tuple[Pass, ...] = (prune, wire_negligible, quantize, number_parts)


def make_printable(draft: Draft, kit: Kit) -> Circuit:
    """The circuit is verified after each pass, so that a fault names the pass that made it."""
    for apply in PASSES:
        draft = apply(draft, kit)
        if fault := next(connection_faults(draft.circuit), None):
            raise CircuitcError(f"the circuit is not valid after {apply.__name__}: {fault}")
    return draft.circuit


@dataclass(frozen=True)
class Trained:
    """What a front end hands on: a design whose circuit is still a draft."""

    design: Design
    freedoms: Mapping[str, Freedom]

    def printable(self) -> Design:
        draft = Draft(self.design.circuit, self.freedoms)
        return self.design.with_circuit(make_printable(draft, self.design.kit))

    def noting(self, **notes: Any) -> Self:
        """With more of what only training knows."""
        training = self.design.training | notes
        return replace(self, design=self.design.model_copy(update={"training": training}))
