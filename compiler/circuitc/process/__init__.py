"""The printing process: its layers and rules, what it can draw, and what a print meets."""
