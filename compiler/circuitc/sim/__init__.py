"""Solvers for the component graph, Monte Carlo, and the ngspice runner."""
