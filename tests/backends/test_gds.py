import io
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import gdstk
import numpy as np
import pytest
from PIL import Image, ImageColor

from artwork import written
from circuitc.backends.gds import gds
from circuitc.backends.picture import colours, picture
from circuitc.errors import InputError
from circuitc.layout.drawing import Drawing
from untrained import pnn

DIGEST = """
from hashlib import sha256
from untrained import as_design, tangle
from circuitc.backends.gds import gds
from circuitc.layout import lay_out
from circuitc.kit import load_kit
kit = load_kit("egt")
design = as_design(tangle(kit, 120, 0), kit)
print(sha256(gds(lay_out(design, design.layout))).hexdigest())
"""


@pytest.fixture
def layout(kit, tmp_path):
    return written(pnn(kit, (4, 3, 3)), kit, tmp_path)


def test_the_file_is_one_flat_cell_with_each_name_once(layout, tmp_path):
    (cell,) = gdstk.read_gds(tmp_path / "layout.gds").cells
    texts = [label.text for label in cell.labels]
    assert (cell.name, cell.references) == ("net", [])
    assert sorted(texts) == sorted({*layout.pads, *layout.positions})
    assert gdstk.gds_timestamp(tmp_path / "layout.gds").year == 2000


def test_bytes_do_not_depend_on_the_hash_seed():
    def digest(seed):
        env = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": str(Path(__file__).parents[1])}
        return subprocess.check_output([sys.executable, "-c", DIGEST], env=env)

    assert digest("1") == digest("2")


@pytest.mark.parametrize("right", [2_147_484, np.nan, np.inf, 10.5])
def test_corners_that_gds_would_garble_are_refused(layout, right):
    drawing = Drawing({"metal": np.array([[0, 0, right, 10]])})
    with pytest.raises(InputError, match="metal has a corner"):
        gds(replace(layout, drawing=drawing))


@pytest.mark.parametrize("name", ["", "a" * 33, "a b"])
def test_names_that_gds_cannot_hold_are_refused(layout, name):
    with pytest.raises(InputError, match="cannot name a GDS cell"):
        gds(replace(layout, name=name))


def test_the_picture_shows_every_layer(layout, kit):
    image = Image.open(io.BytesIO(picture(layout))).convert("RGB")
    above_legend = image.crop((0, 0, image.width, int(0.9 * image.height)))
    shown = {colour for _, colour in above_legend.getcolors(1 << 24)}
    assert {
        ImageColor.getrgb(colours(kit.geometry)[layer]) for layer in kit.geometry.layers
    } <= shown
