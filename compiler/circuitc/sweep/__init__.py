"""Many compiles of one task, over a grid of its settings."""
