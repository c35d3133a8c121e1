"""The phase model stepped through time, and its exact adjoint.

A ring's state is its phase. Each contact has a voltage, one phasor for each harmonic: the
ring's own waveform, plus what the last step's current left there. Resistors turn voltages into
currents, and currents move phases. Rows count through rings, then contacts, then harmonics.

A ring's phase step is damped by the size of the pull on it, as in a strongly driven ring.
That leaves the locked states where they are, and keeps steps of any length stable.
"""

from typing import NamedTuple

import numpy as np

from circuitc.compute.functions import cos_sin
from circuitc.compute.jit import inlined, kernel
from circuitc.compute.lanes import Lanes, accumulate, load, single, sqrt, store

ORDERS = 2
"""The fundamental, and the overtone that couples most strongly."""

Phasor = tuple[Lanes, Lanes]


class Ring(NamedTuple):
    """Complex numbers for each contact and harmonic. The first contact is the inlet."""

    harmonics: np.ndarray
    waveform: np.ndarray
    sensitivity: np.ndarray
    """In radians per step."""
    impedance: np.ndarray


class Links(NamedTuple):
    """In compressed rows: for each contact, those that feed it, or those that it feeds."""

    starts: np.ndarray
    others: np.ndarray
    conductance: np.ndarray


class Path(NamedTuple):
    """A row for each step."""

    phases: np.ndarray
    currents: np.ndarray
    pulls: np.ndarray
    """What the adjoint needs of the damping."""


@inlined
def _get(array: np.ndarray, row: int) -> Phasor:
    return load(array, 2 * row), load(array, 2 * row + 1)


@inlined
def _put(array: np.ndarray, row: int, value: Phasor) -> None:
    store(array, 2 * row, value[0])
    store(array, 2 * row + 1, value[1])


@inlined
def _times(c: complex, z: Phasor) -> Phasor:
    return c.real * z[0] - c.imag * z[1], c.real * z[1] + c.imag * z[0]


@inlined
def _plus(z: Phasor, scale: Lanes, w: Phasor) -> Phasor:
    return z[0] + scale * w[0], z[1] + scale * w[1]


@inlined
def _dot(z: Phasor, w: Phasor) -> Lanes:
    return z[0] * w[0] + z[1] * w[1]


@inlined
def _cross(z: Phasor, w: Phasor) -> Lanes:
    """The derivative of their dot product as z turns."""
    return z[0] * w[1] - z[1] * w[0]


@inlined
def _shown(ring: Ring, contact: int, order: int, rotor: Phasor, current: Phasor) -> Phasor:
    left = _times(ring.impedance[contact, order], current)
    return _plus(left, 1, _times(ring.waveform[contact, order], rotor))


@inlined
def _show(
    ring: Ring, phases: np.ndarray, currents: np.ndarray, rotors: np.ndarray, volts: np.ndarray
) -> None:
    contacts = len(ring.waveform)
    for i in range(len(phases)):
        for h in range(ORDERS):
            rotor = cos_sin(ring.harmonics[h] * load(phases, i))
            _put(rotors, i * ORDERS + h, rotor)
            for c in range(contacts):
                row = (i * contacts + c) * ORDERS + h
                _put(volts, row, _shown(ring, c, h, rotor, _get(currents, row)))


@inlined
def _flow(links: Links, contact: int, volts: np.ndarray, currents: np.ndarray) -> None:
    starts, sources, conductance = links
    low = high = single(0), single(0)
    for at in range(starts[contact], starts[contact + 1]):
        far = sources[at] * ORDERS
        low = _plus(low, conductance[at], _get(volts, far))
        high = _plus(high, conductance[at], _get(volts, far + 1))
    _put(currents, contact * ORDERS, low)
    _put(currents, contact * ORDERS + 1, high)


@kernel
def advance(
    ring: Ring,
    links: Links,
    forcing: np.ndarray,
    detuning: np.ndarray,
    steps: int,
    path: Path,
    scratch: np.ndarray,
) -> None:
    """Fill the path step by step, from its first phases and currents."""
    phases, currents, pulls = path
    sensitivity, rotors, volts = ring.sensitivity, scratch[0], scratch[1]
    contacts = len(sensitivity)
    for step in range(steps):
        now, following, flowing = phases[step], phases[step + 1], currents[step + 1]
        _show(ring, now, currents[step], rotors, volts)
        for i in range(len(now)):
            torque, along, across = load(detuning, i), single(0), single(0)
            for c in range(contacts):
                _flow(links, i * contacts + c, volts, flowing)
                for h in range(ORDERS):
                    row, inlet = (i * contacts + c) * ORDERS + h, i * ORDERS + h
                    if c == 0:
                        _put(flowing, row, _plus(_get(flowing, row), 1, _get(forcing, inlet)))
                    pull = _times(sensitivity[c, h], _get(rotors, inlet))
                    current = _get(flowing, row)
                    torque += _dot(pull, current)
                    if h == 0:
                        along, across = along + _dot(pull, current), across + _cross(pull, current)
            damping = 1 / sqrt(1 + along * along + across * across)
            store(following, i, load(now, i) + damping * torque)
            kept = 3 * (step * len(now) + i)
            store(pulls, kept, damping)
            store(pulls, kept + 1, damping * damping * torque * along)
            store(pulls, kept + 2, damping * damping * torque * across)


@inlined
def _flow_backward(
    links: Links,
    contact: int,
    shown: tuple[Phasor, Phasor],
    grad_flows: np.ndarray,
    out: np.ndarray,
) -> tuple[Phasor, Phasor]:
    """The gradient with respect to a contact's volts. Adds that of its links to `out`."""
    starts, targets, conductance = links
    low = high = single(0), single(0)
    for at in range(starts[contact], starts[contact + 1]):
        far = targets[at] * ORDERS
        grad_low, grad_high = _get(grad_flows, far), _get(grad_flows, far + 1)
        low, high = _plus(low, conductance[at], grad_low), _plus(high, conductance[at], grad_high)
        accumulate(out, at, _dot(grad_low, shown[0]) + _dot(grad_high, shown[1]))
    return low, high


@kernel
def backward(
    ring: Ring,
    outward: Links,
    steps: int,
    path: Path,
    scratch: np.ndarray,
    grad_phase: np.ndarray,
    grad_forcing: np.ndarray,
    grad_outward: np.ndarray,
) -> None:
    """Backpropagate from the last phases to the forcing and the conductances."""
    phases, currents, pulls = path
    harmonics, waveform, sensitivity, impedance = ring
    rotors, grad_flows, grad_currents = scratch[0], scratch[1], scratch[2]
    rings, contacts = len(grad_phase), len(waveform)
    for step in range(steps - 1, -1, -1):
        earlier, flowing = currents[step], currents[step + 1]
        for i in range(rings):
            kept, grad_now = 3 * (step * rings + i), load(grad_phase, i)
            grad_next = grad_now * load(pulls, kept)
            grad_along, grad_across = (
                grad_next * load(pulls, kept + 1),
                grad_next * load(pulls, kept + 2),
            )
            for h in range(ORDERS):
                inlet = i * ORDERS + h
                rotor = cos_sin(harmonics[h] * load(phases, step * rings + i))
                _put(rotors, inlet, rotor)
                for c in range(contacts):
                    row, pull = (i * contacts + c) * ORDERS + h, _times(sensitivity[c, h], rotor)
                    grad_now += grad_next * harmonics[h] * _cross(pull, _get(flowing, row))
                    grad_flow = _plus(_get(grad_currents, row), grad_next, pull)
                    if h == 0:
                        grad_flow = _plus(grad_flow, 0 - grad_along, pull)
                        grad_flow = (
                            grad_flow[0] + grad_across * pull[1],
                            grad_flow[1] - grad_across * pull[0],
                        )
                    if c == 0:
                        _put(grad_forcing, inlet, _plus(_get(grad_forcing, inlet), 1, grad_flow))
                    _put(grad_flows, row, grad_flow)
            store(grad_phase, i, grad_now)
        for i in range(rings):
            turned = _get(rotors, i * ORDERS), _get(rotors, i * ORDERS + 1)
            for c in range(contacts):
                row = (i * contacts + c) * ORDERS
                shown = (
                    _shown(ring, c, 0, turned[0], _get(earlier, row)),
                    _shown(ring, c, 1, turned[1], _get(earlier, row + 1)),
                )
                grad_shown = _flow_backward(
                    outward, i * contacts + c, shown, grad_flows, grad_outward
                )
                for h in range(ORDERS):
                    own = _times(waveform[c, h], turned[h])
                    accumulate(grad_phase, i, harmonics[h] * _cross(own, grad_shown[h]))
                    _put(grad_currents, row + h, _times(impedance[c, h].conjugate(), grad_shown[h]))
