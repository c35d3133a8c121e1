"""The printing process: its layers and rules, what it can draw, and how prints vary."""
