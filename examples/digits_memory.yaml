# A memory of 64 ideal ring oscillators that recalls a clean 0 or 1 from a handwritten one.
data:
  source: sklearn:digits
  classes: [0, 1]
network:
  type: onn
  architecture: memory
  tuning_steps: 30
pdk: ideal_ring
