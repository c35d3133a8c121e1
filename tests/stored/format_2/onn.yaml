data: {source: "sklearn:digits", classes: [6, 7], resize: 2}
network:
  type: onn
  architecture: head
  coupling: none
  taps: [3, 2, 4]
  hidden: 2
  time: 160 ns
  steps: 300
  tuning_steps: 0
  images: 16
  ngspice_images: 1
pdk: ideal_ring
