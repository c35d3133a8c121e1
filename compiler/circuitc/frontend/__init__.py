"""Training: the only code that imports torch."""
