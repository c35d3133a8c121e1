"""The `layout` section of a task: settings that never call for new training."""

from circuitc.spec.settings import Settings


class LayoutOptions(Settings):
    pass
