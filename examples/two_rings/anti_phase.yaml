# Two rings learn to run in anti-phase. The follower's own input is noise, so only a
# resistor to the leader can give it the phase that the patterns ask for.
data:
  source: rows.csv
  label: level
network:
  type: onn
  architecture: memory
  patterns: anti_phase
  tuning_steps: 30
pdk: ideal_ring
