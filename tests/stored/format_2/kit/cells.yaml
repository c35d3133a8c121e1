crossbar:
  resistance: {assumed: [100 kΩ, 10 MΩ], note: within the published 10 kΩ to 10 MΩ}
  high: vdd
  low: vss
  activation: inverter
  negation: inverter

cells:
  inverter:
    description: Single-supply inverter. Steep with a small source resistor, linear with a large one.
    parts:
      load: {kind: resistor, between: [vdd, out], ohms: {assumed: [10 kΩ, 1 MΩ]}}
      source_low: {kind: resistor, between: [s, vss], ohms: {assumed: [5 kΩ, 1 MΩ]}}
      transistor:
        kind: transistor
        drain: out
        gate: in
        source: s
        width: {published: [30 µm, 1000 µm]}
        length: {published: [10 µm, 500 µm]}
    negligible: [[source_low, load]]

  ptanh:
    description: Two resistor-load inverters in a row, run from one supply with one type of device.
    parts:
      load_1: {kind: resistor, between: [vdd, stage_1], ohms: {published: [250 kΩ, 2 MΩ]}}
      transistor_1:
        kind: transistor
        drain: stage_1
        gate: in
        source: vss
        width: {published: [80 µm, 100 µm]}
        length: {published: [40 µm, 80 µm]}
      load_2: {kind: resistor, between: [vdd, out], ohms: {published: [6 kΩ, 32 kΩ]}}
      transistor_2:
        kind: transistor
        drain: out
        gate: stage_1
        source: vss
        width: {published: [480 µm, 500 µm]}
        length: {published: [30 µm, 40 µm]}
    inverted: stage_1

  divider:
    description: The paper's Table I cell, with a divider on the gate and another on the source.
    parts:
      load: {kind: resistor, between: [vdd, out], ohms: {published: [10 kΩ, 500 kΩ], note: R5}}
      source_low: {kind: resistor, between: [s, vneg], ohms: {published: [5 Ω, 250 Ω], note: R2}}
      source_high: {kind: resistor, between: [vdd, s], ohms: {published: [10 Ω, 500 Ω], note: R1}}
      gate_series: {kind: resistor, between: [in, g], ohms: {published: [8 kΩ, 400 kΩ], note: R4}}
      gate_low: {kind: resistor, between: [g, vneg], ohms: {published: [10 kΩ, 500 kΩ], note: R3}}
      transistor:
        kind: transistor
        drain: out
        gate: g
        source: s
        width: {published: [200 µm, 800 µm]}
        length: {published: [10 µm, 70 µm]}
    larger: [[source_high, source_low], [gate_low, gate_series]]
