"""The digital head of an ONN, for whatever computer reads its phases."""

import json

from circuitc.circuit.design import Design

HEAD = "head.json"


def head_json(design: Design) -> str:
    assert design.oscillation
    content = {
        "off_circuit": True,
        "inputs": [f"cos(phase of {pad.port})" for pad in design.outputs],
        "method": "x = weights @ x + biases for each layer, with ReLU between; the largest wins",
        "layers": [layer.model_dump() for layer in design.oscillation.head],
        "classes": design.classes,
    }
    return json.dumps(content, indent=1) + "\n"
