name: stored
data:
  source: sklearn:iris
  classes: [setosa, versicolor]
  ignore: [0]
  seed: 3
network: {type: pnn, hidden: [2], margin: 20 mV, balance: true, steps: 80, restarts: 2}
pdk: kit
conditions: bench
variation: {tolerance: 5%, threshold: 10 mV, lifetime: 2 weeks, sensor_noise: 1 mV, supply: 2%}
require: {accuracy: 0.8, yield: 50%, power: 0.5 mW, area: 2 cm^2, settling: 1 s}
layout: {copies: 2, coupons: false}
seed: 1
