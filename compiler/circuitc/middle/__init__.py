"""Passes that make a trained network printable, then lower it to the component graph."""
