"""report.json: the design's interface, with the figures that sign-off measured on its files."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.data.messages import abridged
from circuitc.signoff.verdict import Verdict
from circuitc.sim.pnn.diagnosis import diagnose
from circuitc.version import __version__

FORMAT = 1


def report(
    design: Design, vectors: Vectors, verdict: Verdict, notes: Sequence[str]
) -> dict[str, Any]:
    described = design.model_dump(
        mode="json",
        by_alias=True,
        exclude_none=True,
        include={
            "name",
            "network",
            "classes",
            "inputs",
            "outputs",
            "conditions",
            "require",
            "training",
        },
    )
    used = {pad.feature for pad in design.inputs}
    if unused := [feature for feature in design.features if feature not in used]:
        notes = [*notes, f"not needed, so without a pad: {abridged(unused)}"]
    content = {"format": FORMAT, "generator": f"circuitc {__version__}", **described}
    content |= {
        "kit": design.kit.name,
        "supplies": design.circuit.supplies,
        "margin_v": design.margin,
        "parts": dict(Counter(part.kind for part in design.circuit.parts)),
        "area_mm2": None,
        "notes": list(notes),
    }
    content |= verdict.as_json()
    if "accuracy" in content:
        stages = {"trained": "accuracy", "surrogate": "believed"}
        content["accuracy"] = {
            stage: design.training[key] for stage, key in stages.items() if key in design.training
        } | content["accuracy"]
    if design.network == "pnn":
        content |= diagnose(design, vectors)
    return content
