# Three cultivars of wine from 13 chemical measurements, within a budget.
data:
  source: sklearn:wine
network:
  type: pnn
  hidden: [3]
require:
  accuracy: 85%
  power: 0.2 mW
  area: 2 cm^2
