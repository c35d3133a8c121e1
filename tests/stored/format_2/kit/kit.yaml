# Printed electrolyte-gated transistors with PEDOT:PSS resistors.
# Every YAML file in this folder brings some sections of the kit; docs/kits.md lists the keys.
format: 2
name: kit
description: >-
  n-type electrolyte-gated transistors and PEDOT:PSS resistors. The kit is fitted to published
  simulation data, and nothing has been printed from it.

rails:
  vdd: {published: 1 V}
  vss: {published: 0 V}
  vneg: {fitted: -2.2 V, note: recovered from the Cadence fits; only the divider cell uses it}
