"""Writers of the netlist, the BOM and the layout files."""
