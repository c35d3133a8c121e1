"""Solvers for the component graph, printed instances, and the ngspice runner."""
