"""What a ring-oscillator design needs beyond its circuit."""

from circuitc.spec.settings import Settings


class Oscillation(Settings):
    pass
