geometry:
  grid: {assumed: 5 µm}
