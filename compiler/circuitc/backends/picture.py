"""layout.png: the die as the lab will see it, with its pin-out, a legend and a scale."""

import io
from dataclasses import dataclass
from functools import cache
from itertools import cycle

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from circuitc.layout import Layout
from circuitc.layout.drawing import Box
from circuitc.process import geometry as layers

_COLOURS = {
    layers.METAL: "#7d8896",
    layers.SEMICONDUCTOR: "#f2b705",
    layers.INSULATOR: "#7ed39a",
    layers.BRIDGE: "#2563c9",
    layers.ELECTROLYTE: "#8fdcea",
    layers.GATE: "#b48ae0",
    layers.VIA: "#101c3d",
    layers.OUTLINE: "#c9c2ae",
    layers.PAD: "#c3c9d1",
    layers.DESIGNATOR: "#30343b",
}
_INK_COLOURS = ("#d1382c", "#e57c12", "#b0307f", "#7a5230")
_BENEATH = (layers.ELECTROLYTE, layers.GATE, layers.SEMICONDUCTOR)
"""Painted first, against the print order, since they would hide the electrodes and the channel."""
_SUBSTRATE, _TEXT = "#fbf8ef", "#30343b"
_SIZES = (1500, 3600)
"""The least and the most pixels along the die's longer side."""

# An indexed picture is encoded several times faster than RGB. The palette has a ramp from the
# text's colour to the two backgrounds, so that text blends smoothly when it is drawn in indices.
_FILLS = (*_COLOURS.values(), *_INK_COLOURS)
_TEXT_INDEX, _SUBSTRATE_INDEX, _WHITE_INDEX = len(_FILLS), 254, 255


def colours(geometry: layers.Geometry) -> dict[str, str]:
    """One for each layer, the same in the picture and in KLayout."""
    return _COLOURS | dict(zip(geometry.inks, cycle(_INK_COLOURS)))


def _index(geometry: layers.Geometry, layer: str) -> int:
    return _FILLS.index(colours(geometry)[layer])


def _palette() -> bytes:
    *fills, text, substrate, white = map(ImageColor.getrgb, (*_FILLS, _TEXT, _SUBSTRATE, "white"))
    ramp = np.linspace(text, white, _SUBSTRATE_INDEX - _TEXT_INDEX)
    return np.vstack([fills, ramp, substrate, white]).astype(np.uint8).tobytes()


@dataclass(frozen=True)
class _Canvas:
    image: Image.Image
    scale: float
    origin: tuple[float, float]
    text_size: int

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.origin[0] + x * self.scale, self.origin[1] - y * self.scale

    def fill(self, boxes: np.ndarray, index: int) -> None:
        pen = ImageDraw.Draw(self.image)
        corners = np.round(boxes * self.scale * [1, -1, 1, -1] + self.origin * 2).astype(int)
        for left, bottom, right, top in corners.tolist():
            pen.rectangle((left, top, max(left, right - 1), max(top, bottom - 1)), index)

    def write(self, point: tuple[float, float], text: str, anchor: str, size: float = 1) -> None:
        font = _font(round(size * self.text_size))
        ImageDraw.Draw(self.image).text(point, text, _TEXT_INDEX, font, anchor)


def picture(layout: Layout) -> bytes:
    die, rules = layout.drawing.bounds, layout.rules
    longer = max(die.width, die.height)
    scale = float(np.clip(2 * longer / rules.drop, *_SIZES)) / longer
    text_size = round(scale * longer / 75)
    pad_font = _font(min(text_size, round(scale * rules.units(rules.geometry.pads.pitch) * 0.8)))
    pads = [label for label in layout.drawing.labels if label.layer == layers.PAD]
    pads = [label for label in pads if label.y < layout.outline.top]
    names = round(max((pad_font.getlength(label.text) for label in pads), default=0)) + 1

    margin = 2 * text_size
    width = max(round(die.right * scale), 62 * text_size) + 2 * margin
    floor = round(die.top * scale) + 2 * margin
    image = Image.new("L", (width, floor + names + 2 * margin + text_size), _WHITE_INDEX)
    canvas = _Canvas(image, scale, ((width - die.right * scale) / 2, floor), text_size)
    _draw_die(canvas, layout)
    for label in pads:
        tag = Image.new("L", (names, round(1.4 * pad_font.size)))
        ImageDraw.Draw(tag).text((names, tag.height / 2), label.text, 255, pad_font, "rm")
        left = round(canvas.point(label.x, 0)[0] - tag.height / 2)
        image.paste(_TEXT_INDEX, (left, floor + text_size), tag.rotate(90, expand=True))
    _draw_captions(canvas, layout)
    image.putpalette(_palette())
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


def _draw_die(canvas: _Canvas, layout: Layout) -> None:
    geometry, boxes = layout.rules.geometry, layout.drawing.boxes
    edge = round(canvas.text_size / canvas.scale / 2)
    canvas.fill(np.array([layout.drawing.bounds.grown(edge)]), _SUBSTRATE_INDEX)
    for layer in dict.fromkeys([*_BENEATH, *geometry.layers, layers.VIA, layers.PAD]):
        if layer in boxes:
            canvas.fill(boxes[layer], _index(geometry, layer))
    size = min(0.7, 0.4 * canvas.scale * layout.rules.units(geometry.pads.pitch) / canvas.text_size)
    for coupon in layout.coupons:
        bounds = coupon.drawing.bounds
        canvas.write(canvas.point(bounds.centre[0], bounds.bottom), coupon.name, "ma", size)


def _draw_captions(canvas: _Canvas, layout: Layout) -> None:
    rules, step = layout.rules, canvas.text_size
    wide, high = (
        1e3 * rules.metres(side) for side in (layout.outline.width, layout.outline.height)
    )
    title = f"{layout.name}: circuit {wide:.1f} x {high:.1f} mm, {wide * high:.0f} sq mm"
    canvas.write((2 * step, 2 * step), title, "lm", 1.2)

    pen, right = ImageDraw.Draw(canvas.image), canvas.image.width - 2 * step
    millimetres = 10 ** int(np.log10(1e3 * rules.metres(20 * step / canvas.scale)))
    left = right - rules.units(millimetres * 1e-3) * canvas.scale
    pen.rectangle(Box(round(left), 2 * step - 2, right, 2 * step + 2), _TEXT_INDEX)
    canvas.write((left - step / 2, 2 * step), f"{millimetres:g} mm", "rm")

    x, y = 2.0 * step, canvas.image.height - 2 * step
    for layer in (*rules.geometry.layers, layers.VIA):
        name = f"{layer} ink" if layer in rules.geometry.inks else layer
        pen.rectangle((x, y - step / 2, x + step, y + step / 2), _index(rules.geometry, layer))
        canvas.write((x + 1.3 * step, y), name, "lm")
        x += _font(step).getlength(name) + 2.3 * step


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    font = ImageFont.load_default(max(size, 1))
    assert isinstance(font, ImageFont.FreeTypeFont)
    return font
