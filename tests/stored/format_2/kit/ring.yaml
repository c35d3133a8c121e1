# The ring oscillator of an ONN.
ring:
  stages: {published: 7}
  printed:
    supply: vdd
    load: {assumed: 50 kΩ}
    width: {assumed: 120 µm}
    length: {assumed: 40 µm}
  coupling: {assumed: [10 kΩ, 10 MΩ]}
  inlet_load: {assumed: 20 kΩ, note: a heavier load locks sooner and flattens the waveform}
  tap_load: {assumed: 70 kΩ}
  max_drive: {assumed: 30 µA, note: printed rings differ by several per cent and need a firm pull}
  phase_margin: {assumed: 1, note: degrees}
