"""report.html: the datasheet of a build, in one file that loads nothing and runs no script."""

import base64
from collections.abc import Mapping

from circuitc.circuit.vectors import Vectors
from circuitc.protocols import protocol_of
from circuitc.publish.page import charts
from circuitc.publish.page.examples import examples
from circuitc.publish.page.network import draw_network
from circuitc.rendering import render
from circuitc.signoff.report import Report


def page(report: Report, vectors: Vectors, files: Mapping[str, bytes]) -> str:
    """The protocol and the goal each name a template, which calls the drawings that it needs."""
    figures = report.verdict.measured
    return render(
        "report/page.html.j2",
        report=report,
        design=report.design,
        protocol=protocol_of(report.design),
        checks=report.verdict.checks,
        figures=figures,
        scores=figures.scores,
        electrical=figures.electrical,
        rows=figures.rows,
        vectors=vectors,
        layout=base64.b64encode(files.get("layout.png", b"")).decode(),
        charts=charts,
        draw_network=draw_network,
        draw_examples=examples,
    )
