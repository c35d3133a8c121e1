"""The `data` section of a task."""

from circuitc.spec.settings import Settings


class Data(Settings):
    source: str
    label: str | None = None
    volts: bool = False
