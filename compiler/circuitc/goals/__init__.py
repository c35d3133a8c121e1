"""What a circuit is for: its loss, its decision, its scores and the baseline to beat."""
