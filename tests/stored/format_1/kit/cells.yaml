crossbar:
  resistance: {assumed: [100 kΩ, 10 MΩ], note: within the published 10 kΩ to 10 MΩ}
  high: vdd
  low: vss
  activation: inverter
  negation: inverter

cells:
  inverter:
    description: Single-supply inverter. Steep with a small source resistor, linear with a large one.
    stages:
      - high: vdd
        low: vss
        load: {assumed: [10 kΩ, 1 MΩ]}
        source_low: {assumed: [5 kΩ, 1 MΩ]}
        width: {published: [30 µm, 1000 µm]}
        length: {published: [10 µm, 500 µm]}

  ptanh:
    description: Two resistor-load inverters in a row, run from one supply with one type of device.
    stages:
      - high: vdd
        low: vss
        load: {published: [250 kΩ, 2 MΩ]}
        width: {published: [80 µm, 100 µm]}
        length: {published: [40 µm, 80 µm]}
      - high: vdd
        low: vss
        load: {published: [6 kΩ, 32 kΩ]}
        width: {published: [480 µm, 500 µm]}
        length: {published: [30 µm, 40 µm]}

  divider:
    description: The paper's Table I cell, with a divider on the gate and another on the source.
    stages:
      - high: vdd
        low: vneg
        source_high: {published: [10 Ω, 500 Ω], note: R1}
        source_low: {published: [5 Ω, 250 Ω], note: R2}
        gate_low: {published: [10 kΩ, 500 kΩ], note: R3}
        gate_series: {published: [8 kΩ, 400 kΩ], note: R4}
        load: {published: [10 kΩ, 500 kΩ], note: R5}
        width: {published: [200 µm, 800 µm]}
        length: {published: [10 µm, 70 µm]}
        larger: [[source_high, source_low], [gate_low, gate_series]]
