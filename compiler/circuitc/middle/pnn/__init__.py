"""A pNN between training and the component graph: its topology, passes and lowering."""
