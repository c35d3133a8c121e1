"""From trained values to what is worth printing."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from circuitc.middle.onn.network import REFERENCE, UNDRIVEN, Network
from circuitc.middle.onn.values import printable
from circuitc.process.kit import Kit

_DRIVE_STEPS = 1000
"""A source is set to a thousandth of its range, and to a tenth of a degree."""


def drop_weak_couplings(network: Network, kit: Kit) -> Network:
    """Below half the least printable conductance, no resistor is nearer than any."""
    assert kit.ring
    return network.with_couplings(network.conductance >= 0.5 / kit.ring.coupling[1])


def quantize(network: Network, kit: Kit) -> Network:
    assert kit.ring
    ohms, _ = printable(kit, 1 / network.conductance, kit.ring.coupling)
    step = kit.ring.max_drive / _DRIVE_STEPS
    amplitudes = np.round(abs(network.drives) / step) * step
    phases = np.radians(np.angle(network.drives, deg=True).round(1))
    return replace(network, conductance=1 / ohms, drives=amplitudes * np.exp(1j * phases))


def drop_silent_drives(network: Network, kit: Kit) -> Network:
    return replace(network, features=np.where(network.drives != 0, network.features, UNDRIVEN))


def drop_unheard_rings(network: Network, kit: Kit) -> Network:
    """Remove every ring from which no path leads to an output."""
    upstream = sparse.csr_matrix(
        (network.conductance, (network.targets, network.sources)), (network.rings,) * 2
    )
    read = [REFERENCE, *network.outputs]
    kept = np.isfinite(dijkstra(upstream, network.tapping.one_way, indices=read, min_only=True))
    renumbered = np.cumsum(kept) - 1
    heard = network.with_couplings(kept[network.targets])
    return replace(
        heard,
        features=network.features[kept],
        drives=network.drives[kept],
        outputs=renumbered[network.outputs],
        sources=renumbered[heard.sources],
        targets=renumbered[heard.targets],
    )


PASSES = (drop_weak_couplings, quantize, drop_silent_drives, drop_unheard_rings)


def run_passes(network: Network, kit: Kit) -> Network:
    for apply in PASSES:
        network = apply(network, kit)
    return network
