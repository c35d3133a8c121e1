"""Passes over a trained network of rings, and its lowering to parts."""
