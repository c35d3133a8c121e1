# A label for food packs that tells fresh from ageing and spoiled. The table is synthetic:
# make_freshness.py writes it. Its ID and time columns are left out without being named here.
data:
  source: freshness.csv
  label: state
network:
  type: pnn
  hidden: [3]
require:
  accuracy: 80%
