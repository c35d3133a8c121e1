"""The kit's own ring: its frequency, its waveforms, and how a current shifts its phase."""

from dataclasses import dataclass, replace

import numpy as np

from circuitc.compute.lanes import LANES
from circuitc.errors import InputError
from circuitc.frontend.onn.lower import REFERENCE_PORT, unpruned
from circuitc.frontend.onn.network import INLET, UNDRIVEN, Tapping, uncoupled
from circuitc.kit import Kit
from circuitc.process.conditions import Conditions
from circuitc.sim.prints import draw, nominal
from circuitc.sim.rings.equations import Equations, equations
from circuitc.sim.rings.free import free_frequency, one_edge
from circuitc.sim.rings.transient import System, Transient, system

HARMONICS = np.arange(1, 6)
_FINE_STEPS = 512
_SAMPLES = 4 * LANES
_KICK = 0.01
"""Of the swing."""


@dataclass(frozen=True)
class Response:
    """A loaded ring. Arrays have a row for each node, and a column for each harmonic."""

    tapping: Tapping
    frequency: float
    waveform: np.ndarray
    """Volts, as phasors."""
    sensitivity: np.ndarray
    """A current's phasor times the conjugate of this is, in its real part, radians per period."""
    impedance: np.ndarray
    """The volts that a current leaves on the node itself, on top of the ring's own."""
    detuning: float
    """Standard deviation of a printed ring's speed against its sheet's, in radians per period."""

    @property
    def relay(self) -> np.ndarray:
        """For each node of a ring locked to a drive of phase zero, the drive that one siemens
        from that node amounts to at another ring's inlet."""
        inlet = self.sensitivity[INLET - 1, 0]
        return 1j * self.waveform[:, 0] * inlet.conjugate() / abs(inlet)


def measure(kit: Kit, taps: tuple[int, ...], one_way: bool, conditions: Conditions) -> Response:
    assert kit.ring
    loads = dict.fromkeys(() if one_way else taps, 1 / kit.ring.tap_load)
    loads = dict(sorted((loads | {INLET: 1 / kit.ring.inlet_load}).items()))
    tapping = Tapping(kit.ring.stages, taps, one_way, loads, _ballast_shares(kit))
    ring = _lone_rings(kit, tapping)
    numbers, cycle, frequency = _limit_cycle(ring)
    spectrum = np.fft.rfft(cycle, axis=0)[HARMONICS].T * (2 / _SAMPLES)
    shifts = np.fft.rfft(_phase_response(numbers, cycle), axis=0)[HARMONICS].T / _SAMPLES
    own = ring.rows == ring.columns
    volts_per_amp = numbers.scale[own] * numbers.steps_per_period
    decay = -numbers.matrix.values[own] * numbers.steps_per_period
    return Response(
        tapping,
        frequency,
        waveform=spectrum,
        sensitivity=shifts * volts_per_amp,
        impedance=volts_per_amp / (decay + 2j * np.pi * HARMONICS),
        detuning=_detuning(kit, tapping, conditions, frequency),
    )


def _lone_rings(kit: Kit, tapping: Tapping, count: int = 1) -> Equations:
    circuit = unpruned(uncoupled(tapping, [UNDRIVEN] * count), kit)
    return equations(circuit, kit, Conditions(), [])


def _frequency(ring: Equations, guess: float) -> float:
    instance = nominal(ring.circuit, ring.kit)
    [frequency] = free_frequency(
        ring, ring.conductance, instance, REFERENCE_PORT, guess, _FINE_STEPS
    )
    if not np.isfinite(frequency):
        raise InputError(
            f'kit "{ring.kit.name}": ring: does not oscillate; give its inverter more gain, '
            "or raise `inlet_load` and `tap_load`"
        )
    return float(frequency)


def _ballast_shares(kit: Kit) -> tuple[tuple[str, float], ...]:
    """A ring on a supply swings about its mean, not about ground, so its ballast is a divider."""
    assert kit.ring
    supply = next((n for n in kit.ring.stage(kit.ground).nets if kit.rails.get(n)), None)
    if not supply:
        return ((kit.ground, 1.0),)
    _, cycle, _ = _limit_cycle(_lone_rings(kit, Tapping(kit.ring.stages, (), True, {INLET: 0}, ())))
    share = round(float(cycle.mean()) / kit.rails[supply], 3)
    return ((supply, share), (kit.ground, 1 - share))


def _limit_cycle(ring: Equations) -> tuple[System, np.ndarray, float]:
    """The system, every node's volts at even times through a period, and the frequency."""
    instance = nominal(ring.circuit, ring.kit)
    frequency = _frequency(ring, _frequency(ring, _rough_frequency(ring)))
    numbers = system(ring, ring.conductance, np.zeros(0), instance, frequency, _FINE_STEPS)
    transient = Transient(numbers, np.zeros((0, LANES)), np.arange(ring.nodes, dtype=np.uint32))
    last = transient.last_period(one_edge(ring), 8)
    times = np.arange(_SAMPLES) / _SAMPLES
    cycle = [np.interp(times, numbers.times(7), volts, period=1) for volts in last[:, :, 0].T]
    return numbers, np.array(cycle).T, frequency


def _rough_frequency(ring: Equations) -> float:
    """Each edge of each stage takes about half a time constant."""
    coefficients = ring.scale * ring.elements.factors(nominal(ring.circuit, ring.kit))[0]
    siemens = -(ring.stamps[:, : len(coefficients)] @ coefficients)[ring.rows == ring.columns]
    return float((siemens / (ring.capacitances @ coefficients)).min() / ring.nodes)


def _phase_response(numbers: System, cycle: np.ndarray) -> np.ndarray:
    """The lasting phase shift in radians, per volt of a kick to each node at each time."""
    ring = numbers.equations
    transient = Transient(numbers, np.zeros((0, LANES)), ring.probes([REFERENCE_PORT]))
    kick = _KICK * np.ptp(cycle)

    def settled(starts: np.ndarray) -> np.ndarray:
        blocks = starts.reshape(-1, LANES, ring.nodes)
        return np.concatenate([transient.phasors(block.T, 4)[-1, 0] for block in blocks])

    kicks = kick * np.eye(ring.nodes)
    return np.array([np.angle(settled(cycle + k) / settled(cycle - k)) for k in kicks]).T / (
        2 * kick
    )


def _detuning(kit: Kit, tapping: Tapping, conditions: Conditions, frequency: float) -> float:
    pair = replace(_lone_rings(kit, tapping, 2), conditions=conditions)
    ratios = []
    for seed in range(4):
        prints = draw(pair.circuit, kit, conditions, LANES, np.random.default_rng(seed))
        first, second = (
            free_frequency(pair, pair.conductance, prints, port, frequency)
            for port in pair.circuit.port_names("output")
        )
        ratios.append(np.log(first / second))
    return float(np.sqrt(2) * np.pi * np.nanstd(ratios))
