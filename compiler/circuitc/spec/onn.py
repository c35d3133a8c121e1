"""The `network` section of a task for a ring-oscillator network."""

from typing import Annotated, Literal

from circuitc.spec.settings import AnyCase, Settings


class Onn(Settings):
    type: Annotated[Literal["onn"], AnyCase]
