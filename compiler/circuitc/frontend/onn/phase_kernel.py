"""The phase model stepped through time, and its exact adjoint.

A ring is its phase. Each of its contacts shows a voltage, one phasor for each harmonic: the
ring's own waveform, plus what the last step's current left there. Resistors turn voltages into
currents, and currents move phases. Rows count through rings, then contacts, then harmonics.

A ring's turn in one step is eased by the size of the pull on it, as a strongly driven ring's is.
That leaves the locked states where they are, and keeps steps of any length stable.
"""

from typing import NamedTuple

import numpy as np

from circuitc.process.fastmath import kernel, vectorised
from circuitc.sim.onn.lanes import Lanes, accumulate, cos_sin, load, spread, sqrt, store

Phasor = tuple[Lanes, Lanes]


class Ring(NamedTuple):
    """Complex numbers for each contact and harmonic. The first contact is the inlet."""

    harmonics: np.ndarray
    waveform: np.ndarray
    sensitivity: np.ndarray
    """In radians per step."""
    impedance: np.ndarray


class Links(NamedTuple):
    """In compressed rows: for each contact, the contacts that feed it."""

    starts: np.ndarray
    sources: np.ndarray
    conductance: np.ndarray


@vectorised
def _get(array: np.ndarray, row: int) -> Phasor:
    return load(array, 2 * row), load(array, 2 * row + 1)


@vectorised
def _put(array: np.ndarray, row: int, value: Phasor) -> None:
    store(array, 2 * row, value[0])
    store(array, 2 * row + 1, value[1])


@vectorised
def _times(c: complex, z: Phasor) -> Phasor:
    return c.real * z[0] - c.imag * z[1], c.real * z[1] + c.imag * z[0]


@vectorised
def _plus(z: Phasor, scale: Lanes, w: Phasor) -> Phasor:
    return z[0] + scale * w[0], z[1] + scale * w[1]


@vectorised
def _dot(z: Phasor, w: Phasor) -> Lanes:
    return z[0] * w[0] + z[1] * w[1]


@vectorised
def _cross(z: Phasor, w: Phasor) -> Lanes:
    """The derivative of their dot product as z turns."""
    return z[0] * w[1] - z[1] * w[0]


@kernel
def _show(
    ring: Ring, phases: np.ndarray, currents: np.ndarray, rotors: np.ndarray, volts: np.ndarray
) -> None:
    harmonics, waveform, _, impedance = ring
    contacts, orders = waveform.shape
    for i in range(len(phases)):
        for h in range(orders):
            rotor = cos_sin(harmonics[h] * load(phases, i))
            _put(rotors, i * orders + h, rotor)
            for c in range(contacts):
                row = (i * contacts + c) * orders + h
                left = _times(impedance[c, h], _get(currents, row))
                _put(volts, row, _plus(left, 1, _times(waveform[c, h], rotor)))


@kernel
def advance(
    ring: Ring,
    links: Links,
    forcing: np.ndarray,
    detuning: np.ndarray,
    phases: np.ndarray,
    currents: np.ndarray,
    pulls: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Fill `phases` and `currents` step by step, from their first rows.

    `pulls` keeps what the adjoint needs of the easing.
    """
    starts, sources, conductance = links
    sensitivity, rotors, volts = ring.sensitivity, scratch[0], scratch[1]
    contacts, orders = sensitivity.shape
    for step in range(len(phases) - 1):
        now, following, flowing = phases[step], phases[step + 1], currents[step + 1]
        _show(ring, now, currents[step], rotors, volts)
        for i in range(len(now)):
            torque, along, across = load(detuning, i), spread(0), spread(0)
            for c in range(contacts):
                contact = i * contacts + c
                for h in range(orders):
                    current = _get(forcing, i * orders + h) if c == 0 else (spread(0), spread(0))
                    for at in range(starts[contact], starts[contact + 1]):
                        far = _get(volts, sources[at] * orders + h)
                        current = _plus(current, conductance[at], far)
                    _put(flowing, contact * orders + h, current)
                    pull = _times(sensitivity[c, h], _get(rotors, i * orders + h))
                    torque += _dot(pull, current)
                    if h == 0:
                        along, across = along + _dot(pull, current), across + _cross(pull, current)
            ease = 1 / sqrt(1 + along * along + across * across)
            store(following, i, load(now, i) + ease * torque)
            kept = 3 * (step * len(now) + i)
            store(pulls, kept, ease)
            store(pulls, kept + 1, ease * ease * torque * along)
            store(pulls, kept + 2, ease * ease * torque * across)


@kernel
def retreat(
    ring: Ring,
    links: Links,
    phases: np.ndarray,
    currents: np.ndarray,
    pulls: np.ndarray,
    scratch: np.ndarray,
    by_phase: np.ndarray,
    by_forcing: np.ndarray,
    by_conductance: np.ndarray,
) -> None:
    """Carry a gradient by the last phases back to the forcing and the conductances."""
    starts, sources, conductance = links
    harmonics, waveform, sensitivity, impedance = ring
    rotors, volts, by_volts, by_current = scratch[0], scratch[1], scratch[2], scratch[3]
    contacts, orders = waveform.shape
    for step in range(len(phases) - 2, -1, -1):
        flowing = currents[step + 1]
        _show(ring, phases[step], currents[step], rotors, volts)
        for i in range(len(by_phase)):
            kept, by_now = 3 * (step * len(by_phase) + i), load(by_phase, i)
            by_next = by_now * load(pulls, kept)
            by_along, by_across = by_next * load(pulls, kept + 1), by_next * load(pulls, kept + 2)
            for c in range(contacts):
                contact = i * contacts + c
                for h in range(orders):
                    row, inlet = contact * orders + h, i * orders + h
                    pull = _times(sensitivity[c, h], _get(rotors, inlet))
                    by_now += by_next * harmonics[h] * _cross(pull, _get(flowing, row))
                    by_flow = _plus(_get(by_current, row), by_next, pull)
                    if h == 0:
                        by_flow = _plus(by_flow, 0 - by_along, pull)
                        by_flow = by_flow[0] + by_across * pull[1], by_flow[1] - by_across * pull[0]
                    if c == 0:
                        _put(by_forcing, inlet, _plus(_get(by_forcing, inlet), 1, by_flow))
                    for at in range(starts[contact], starts[contact + 1]):
                        far = sources[at] * orders + h
                        _put(by_volts, far, _plus(_get(by_volts, far), conductance[at], by_flow))
                        accumulate(by_conductance, at, _dot(by_flow, _get(volts, far)))
            store(by_phase, i, by_now)
        for i in range(len(by_phase)):
            for c in range(contacts):
                for h in range(orders):
                    row = (i * contacts + c) * orders + h
                    by_shown = _get(by_volts, row)
                    own = _times(waveform[c, h], _get(rotors, i * orders + h))
                    accumulate(by_phase, i, harmonics[h] * _cross(own, by_shown))
                    _put(by_current, row, _times(impedance[c, h].conjugate(), by_shown))
                    _put(by_volts, row, (spread(0), spread(0)))
