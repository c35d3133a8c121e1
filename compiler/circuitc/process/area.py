"""An estimate of the area that a circuit will take, before it is laid out.

Values may be arrays. Areas are in m².
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from circuitc.errors import InputError
from circuitc.process.geometry import ELECTROLYTE
from circuitc.process.printable import Meander
from circuitc.process.rules import rules_of

if TYPE_CHECKING:
    from circuitc.kit import Kit

_TRACKS_PER_ROW = 4
_FILL = 0.55
"""The share of a layout's rows that its parts cover. benchmarks/layout.py shows the error."""


def resistor_area(kit: Kit, ohms: Any, ink: str) -> Any:
    """What one resistor adds, with its share of wiring."""
    rules = rules_of(kit)
    meander = Meander(rules, ink)
    legs = ohms / kit.inks[ink].sheet_resistance * meander.width / meander.depth
    return _in_a_row(kit, (legs * meander.pitch(4) + 2 * rules.pitch) * rules.geometry.grid)


def transistor_area(kit: Kit, length: Any) -> Any:
    """What one transistor adds. Its width runs up the row, whose height is set by resistors."""
    rules = rules_of(kit)
    return _in_a_row(kit, length + rules.metres(3 * rules.pitch + rules.space[ELECTROLYTE]))


def circuit_area(kit: Kit, parts: Any, pads: int) -> Any:
    """The outline of a circuit, from the summed areas of its parts and its number of ports."""
    rules = rules_of(kit)
    edge = rules.geometry.pads
    return parts + pads * edge.pitch * (edge.length + rules.metres(_TRACKS_PER_ROW * rules.pitch))


def require_room(kit: Kit, area: float, pads: int) -> None:
    """Refuse a circuit that the substrate cannot hold."""
    geometry = rules_of(kit).geometry
    sheet = geometry.substrate
    if pads * geometry.pads.pitch > sheet.width:
        raise InputError(
            f"{pads} pads need an edge of {pads * geometry.pads.pitch * 1e3:.0f} mm, and the kit's "
            f"substrate is {sheet.width * 1e3:.0f} mm wide; use fewer inputs or a finer pad pitch"
        )
    if area > sheet.width * sheet.height:
        raise InputError(
            f"the circuit needs about {area * 1e4:.0f} cm², and the kit's substrate has "
            f"{sheet.width * sheet.height * 1e4:.0f} cm²; use a smaller network"
        )


def _in_a_row(kit: Kit, width: Any) -> Any:
    rules = rules_of(kit)
    wiring = rules.metres((_TRACKS_PER_ROW + 1) * rules.pitch)
    return width * (rules.geometry.resistor_height + wiring) / _FILL
