"""The `geometry` section of a kit."""

from circuitc.spec.settings import Settings
from circuitc.spec.units import Metres


class Geometry(Settings):
    grid: Metres
