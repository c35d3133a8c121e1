"""The component graph that every figure and every file comes from."""
