"""The switches of the published training method. The defaults are the paper's best setting."""

from typing import Annotated, Literal

from pydantic import Field

from circuitc.spec.settings import AnyCase, Settings


class Paper(Settings):
    cells: Annotated[Literal["learned", "fixed"], AnyCase] = "learned"
    """Whether training sizes the cells, or leaves them as one general-purpose design."""
    training: Annotated[Literal["variation_aware", "nominal"], AnyCase] = "variation_aware"
    """Whether training draws every part within `variation.tolerance`."""
    sharing: Annotated[Literal["network", "layer", "neuron"], AnyCase] = "network"
    """Which cells of one job have the same sizing."""
    draws: Annotated[int, Field(ge=1, le=1000)] = 20
    """Printed instances in each epoch of variation-aware training."""
    patience: Annotated[int, Field(ge=1)] = 5000
    """Epochs without a better validation loss after which a restart stops."""
    rows: Annotated[int, Field(ge=8)] = 8192
    """A table with more training or validation rows than this is sampled."""
