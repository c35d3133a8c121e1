# Three kinds of iris from four measurements of the flower.
data:
  source: sklearn:iris
network:
  type: pnn
  hidden: [3]
