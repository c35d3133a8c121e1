# The published method and cell, briefly trained. The summary shows what the surrogate believed
# beside what the circuit does.
data:
  source: sklearn:iris
network:
  type: pnn
  hidden: [3]
  method: paper
  activation: divider
  negation: divider
  steps: 1000
  restarts: 4
conditions: paper
