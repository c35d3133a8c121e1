# The behavioural ring oscillator of Rudner, Porod and Csaba. It has no geometry, so a compile
# gives a netlist and a bill of materials, and no layout.
format: 2
name: ideal_ring
description: >-
  Seven behavioural inverters to a ring, at about 500 MHz, with ideal unity-gain buffers.
  It stands for no real process.

rails:
  vss: {published: 0 V}

ring:
  stages: {published: 7}
  behavioural:
    gain: {assumed: 10, note: per volt; the paper gives none}
    swing: {published: 1 V}
    resistance: {assumed: 1 kΩ}
    capacitance: {published: 200 fF, note: the paper fixes RC at 0.2 ns}
  coupling: {assumed: [100 Ω, 10 MΩ]}
  inlet_load: {assumed: 200 Ω, note: a heavier load locks sooner and flattens the waveform}
  tap_load: {assumed: 2 kΩ}
  max_drive: {assumed: 1.5 mA}
  phase_margin: {assumed: 1, note: degrees}
