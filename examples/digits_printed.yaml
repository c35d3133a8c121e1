# Printed ring oscillators that tell a handwritten 0 from a 1, in 4×4 pixels.
data:
  source: sklearn:digits
  classes: [0, 1]
  resize: 4
network:
  type: onn
  architecture: binary
  time: 25 ms
