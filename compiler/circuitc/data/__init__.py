"""Tables and images as people have them, turned into rows of values for the input pads."""

from circuitc.data.dataset import Dataset, Rows
from circuitc.data.loading import load_dataset
from circuitc.data.new_rows import far_from_training, read_inputs, read_labelled

__all__ = ["Dataset", "Rows", "far_from_training", "load_dataset", "read_inputs", "read_labelled"]
