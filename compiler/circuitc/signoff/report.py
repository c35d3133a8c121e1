"""The report of a build, from which report.json, the summary and the page are written."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from circuitc.circuit.design import Design
from circuitc.signoff.verdict import Verdict
from circuitc.version import __version__

DESCRIBED = {
    *("name", "network", "classes", "inputs", "outputs"),
    *("conditions", "require", "training"),
}
"""The keys that are copied from circuit.json."""


@dataclass(frozen=True)
class Report:
    design: Design
    verdict: Verdict
    notes: Sequence[str] = ()
    """What was read, and what was left out."""
    generator: str = f"circuitc {__version__}"

    @property
    def parts(self) -> dict[str, int]:
        return dict(Counter(part.kind for part in self.design.circuit.parts))

    def as_json(self) -> dict[str, Any]:
        design = self.design
        return {
            "format": design.format,
            **design.model_dump(mode="json", by_alias=True, exclude_none=True, include=DESCRIBED),
            "kit": design.kit.name,
            "supplies": design.circuit.supplies,
            "margin_v": design.margin,
            "parts": self.parts,
            "generator": self.generator,
            "notes": list(self.notes),
            "area_mm2": None,
            **self.verdict.as_json(),
        }
