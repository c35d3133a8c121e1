transistor:
  current: {fitted: 47 uA}
  threshold: {fitted: 0.15 V}
  softness: {fitted: 6 mV}
  saturation: {fitted: 0.49}
  exponent: {fitted: 1.87}
  off_conductance: {published: 0.3 nS, note: an off current of about 0.3 nA per W/L at 1 V}
  gate_capacitance:
    assumed: 0.806
    note: F/m²; the 12.9 nF of the public EGFET library's inverter, over a 400/40 µm channel
  width: {published: [30 µm, 1000 µm]}
  length: {published: [10 µm, 500 µm]}
  max_gate_source: {assumed: 3.3 V}
  max_drain_source: {assumed: 3.3 V}

inks:
  high:
    sheet_resistance: {assumed: 50 kΩ}
    squares: {assumed: [0.1, 200]}
  low:
    sheet_resistance: {assumed: 50 Ω}
    squares: {assumed: [0.1, 200]}

aging:
  loss: {fitted: [0.37, 0.58]}
  time: {fitted: [4 days, 12 days]}
