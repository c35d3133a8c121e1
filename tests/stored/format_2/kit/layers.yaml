# No design rules are published for this process. docs/layout.md explains each key.
geometry:
  grid: {assumed: 1 µm, note: the step of the laser that cuts the metal}
  drop_spacing: {published: 20 µm, note: the finest of the usual 20 to 100 µm}

  substrate:
    material: {assumed: polyimide, note: it has to survive the channel's anneal}
    width: {assumed: 297 mm}
    height: {assumed: 210 mm}

  # In print order, hottest cure first. Each ink has the layer of its own name.
  layers:
    metal:
      gds: 1
      material: {assumed: silver film}
      tool: {published: laser}
      cure: {assumed: 400, note: °C}
      width: {assumed: 40 µm}
      space: {published: 10 µm, note: the shortest published channel}
      sheet_resistance: {published: 5 mΩ, note: silver is a few mΩ per square}
    semiconductor:
      gds: 2
      material: {published: indium oxide}
      tool: {published: inkjet}
      cure: {assumed: 400, note: °C; the usual anneal for this oxide}
      width: {assumed: 40 µm, note: inkjet reaches about 30 µm}
      space: {assumed: 40 µm}
    insulator:
      gds: 3
      material: {assumed: crosslinked PVP}
      tool: {assumed: inkjet}
      cure: {assumed: 180, note: °C}
      width: {assumed: 60 µm}
      space: {assumed: 40 µm}
    bridge:
      gds: 4
      material: {assumed: silver nanoparticle ink}
      tool: {assumed: inkjet}
      cure: {assumed: 150, note: °C}
      width: {assumed: 60 µm}
      space: {assumed: 60 µm}
      sheet_resistance: {published: 5 mΩ, note: silver is a few mΩ per square}
    high:
      gds: 5
      material: {assumed: dilute PEDOT:PSS}
      tool: {published: inkjet}
      cure: {assumed: 120, note: °C}
      width: {assumed: 40 µm, note: inkjet reaches about 30 µm}
      space: {assumed: 40 µm}
    low:
      gds: 6
      material: {assumed: conductive PEDOT:PSS}
      tool: {published: inkjet}
      cure: {assumed: 120, note: °C}
      width: {assumed: 40 µm, note: inkjet reaches about 30 µm}
      space: {assumed: 40 µm}
    electrolyte:
      gds: 7
      material: {assumed: composite solid polymer electrolyte}
      tool: {assumed: dispenser}
      cure: {assumed: 25, note: °C; it dries in air}
      width: {published: 200 µm, note: what a dispenser resolves}
      space: {published: 200 µm, note: what a dispenser resolves}
    gate:
      gds: 8
      material: {published: PEDOT:PSS}
      tool: {published: inkjet}
      cure: {assumed: 25, note: °C; it dries in air}
      width: {assumed: 40 µm}
      space: {assumed: 40 µm}

  rules:
    misregistration: {assumed: 20 µm, note: a layer may land a whole drop away from another}
    enclosure: {assumed: 20 µm}
    overlap: {assumed: 20 µm}
    clearance: {assumed: 20 µm}

  resistor_height: {assumed: 0.6 mm, note: trained networks came out smallest at this height}
  via_resistance: {assumed: 10 mΩ}
  wire_drop: {assumed: 2 mV, note: supply wires are widened to lose about this much at most}

  pads:
    pitch: {assumed: 1 mm, note: that of a standard flat flexible connector}
    width: {assumed: 0.6 mm}
    length: {assumed: 1.6 mm}
