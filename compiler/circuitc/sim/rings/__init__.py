"""A fast transient solver for networks of ring oscillators."""
