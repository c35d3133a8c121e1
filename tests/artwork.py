"""Writes a layout to a folder, and edits the file there as a person with KLayout would."""

from contextlib import contextmanager

import klayout.db as kdb

from circuitc.backends.gds import gds
from circuitc.layout import lay_out
from untrained import as_design


def written(circuit, kit, folder, network="pnn"):
    design = as_design(circuit, kit, network)
    layout = lay_out(design, design.layout)
    (folder / "layout.gds").write_bytes(gds(layout))
    return layout


class Editor:
    """Coordinates are in nanometres."""

    def __init__(self, path, kit):
        self.layout = kdb.Layout()
        self.layout.read(str(path))
        self.numbers = kit.geometry.gds_numbers

    def shapes(self, layer):
        return self.layout.top_cell().shapes(self.layout.layer(self.numbers[layer], 0))

    def region(self, layer):
        return kdb.Region(self.shapes(layer))

    def label(self, layer, text):
        return next(s for s in self.shapes(layer).each() if s.is_text() and s.text_string == text)

    def add(self, layer, shape):
        self.shapes(layer).insert(shape)

    def erase(self, layer, shape):
        left = self.region(layer) - (shape if isinstance(shape, kdb.Region) else kdb.Region(shape))
        self.shapes(layer).clear()
        self.add(layer, left)


@contextmanager
def editing(folder, kit):
    editor = Editor(folder / "layout.gds", kit)
    yield editor
    editor.layout.write(str(folder / "layout.gds"))
