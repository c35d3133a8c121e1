# What a print meets under `conditions: bench`. `conditions: paper` keeps only the tolerance.
variation:
  tolerance: {published: 10%, note: uniform on every resistor and on each width and length}
  threshold: {assumed: 20 mV, note: standard deviation for each transistor}
  meter_resistance: {assumed: 10 MΩ}
  meter_capacitance: {assumed: 100 pF}
  softest: {published: 64 mV, note: the softness that gives the 80 mV/decade of a measured device}
  sheet_threshold: {assumed: 20 mV, note: standard deviation for a whole sheet}
  sheet_current: {assumed: 10%}
  sheet_ink: {assumed: 10%}
  lifetime: {assumed: 7 days}
  gate_leak: {assumed: 1 nA}
