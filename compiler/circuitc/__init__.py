"""Compile a classification task into a printable circuit."""
