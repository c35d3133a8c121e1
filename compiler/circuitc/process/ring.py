"""The `ring` section of a kit."""

from circuitc.spec.settings import Settings


class Ring(Settings):
    pass
