"""The process kit: device equations, printable values and the conditions of a print."""
