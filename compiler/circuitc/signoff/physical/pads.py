"""Design rules for pads: a connector or probe must find bare metal of full size in its place."""

from itertools import pairwise

import klayout.db as kdb

from circuitc.process.geometry import METAL, OUTLINE
from circuitc.signoff.physical.artwork import Artwork, Found, nanometres


def pad_rules(artwork: Artwork) -> Found:
    """A pad is where its label is. Its size comes from the kit, and never from a note layer."""
    geometry, outline = artwork.geometry, artwork.regions[OUTLINE].bbox()
    pads, grid = geometry.pads, nanometres(geometry.grid)
    width, length, pitch = map(nanometres, (pads.width, pads.length, pads.pitch))

    def area(centre: kdb.Point) -> kdb.Box:
        """A coupon's pads are for probes, and may be square. Centres are rounded to the grid."""
        height = length if outline.contains(centre) else min(width, length)
        return kdb.Box(centre, centre).enlarged(width // 2 - grid, height // 2 - grid)

    centres = sorted((label.position() for label in artwork.pads), key=lambda centre: centre.x)
    areas = kdb.Region([kdb.Polygon(area(centre)) for centre in centres])
    yield "metal does not fill a pad", areas - artwork.regions[METAL]
    for layer, region in artwork.printed.items():
        if layer != METAL:
            yield f"{layer} covers a pad", areas & region

    step = nanometres(geometry.step(METAL))
    astray = [
        kdb.Polygon(area(right))
        for left, right in pairwise(filter(outline.contains, centres))
        if right.y != left.y or abs(right.x - left.x - pitch) > step
    ]
    yield f"a pad is out of line, or off the pitch of {pitch / 1e6:g} mm", kdb.Region(astray)
