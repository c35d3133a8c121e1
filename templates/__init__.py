"""Jinja2 templates, installed as circuitc.templates."""
