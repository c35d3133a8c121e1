# benchmarks/fit_egt.py makes the fitted values.
transistor:
  current: {fitted: 45.5 µA, note: to published Cadence simulations of the divider cell}
  threshold: {fitted: 0.151 V}
  softness: {fitted: 7.58 mV, note: 9.5 mV/decade; sharper than any real device}
  saturation: {fitted: 0.494}
  exponent: {fitted: 1.83}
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
  loss: {fitted: [0.37, 0.574], note: to six PEDOT:PSS resistors measured over 37 days}
  time: {fitted: [4.4 days, 8.6 days]}
