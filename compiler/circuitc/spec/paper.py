"""The switches of the published training method."""

from circuitc.spec.settings import Settings


class Paper(Settings):
    pass
