"""Quantities as people write them (`0.5 mW`, `2 cm^2`, `10%`), held as SI numbers."""

import re
import unicodedata
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field
from quantiphy import Quantity

_PREFIXES = {"f": -15, "p": -12, "n": -9, "u": -6, "μ": -6, "m": -3, "c": -2, "": 0}
_PREFIXES |= {"k": 3, "K": 3, "M": 6, "G": 9}


def _spellings(*symbols: str, power: int = 1) -> dict[str, float]:
    return {
        prefix + symbol: 10.0 ** (exponent * power)
        for symbol in symbols
        for prefix, exponent in _PREFIXES.items()
    }


def quantity(example: str, spellings: dict[str, float]) -> BeforeValidator:
    """A validator that turns a plain number, or one with any of these units, into SI."""

    def to_si(written: Any) -> Any:
        if not isinstance(written, str):
            return written
        text = unicodedata.normalize("NFKC", written).removeprefix("±")
        number, unit = re.split(r"(?<=[\d.])\s*(?![\d.,]|[eE][-+]?\d)|$", text, maxsplit=1)
        scale = (spellings | {"": 1.0}).get(unit.replace("^", "").replace(" ", ""))
        if scale is None or not re.fullmatch(r"[-+\d.eE]*\d\.?", number):
            raise ValueError(f'cannot read "{written}"; write it like {example}')
        return float(f"{float(number) * scale:.12g}")

    return BeforeValidator(to_si, json_schema_input_type=float | str)


def pretty(value: float, unit: str) -> str:
    """A value with an SI prefix, for people to read."""
    return Quantity(value, unit).render(prec=2).replace(" u", " µ")


def exponent(number: float) -> str:
    """A number that SPICE cannot misread: 150000 is 1.5e5, never 150k."""
    mantissa, power = f"{number:.9e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{int(power)}"


_DAY = 86400.0
_CALENDAR = {"h": 3600.0, "hours": 3600.0, "d": _DAY, "day": _DAY, "days": _DAY}
_CALENDAR |= {"week": 7 * _DAY, "weeks": 7 * _DAY, "year": 365 * _DAY, "years": 365 * _DAY}

Volts = Annotated[float, quantity("20 mV", _spellings("V"))]
Amperes = Annotated[float, quantity("1 nA", _spellings("A"))]
Ohms = Annotated[float, quantity("10 kΩ", _spellings("Ω", "ohm", "Ohm", "ohms", ""))]
Siemens = Annotated[float, quantity("0.3 nS", _spellings("S"))]
Farads = Annotated[float, quantity("100 pF", _spellings("F"))]
Watts = Annotated[float, quantity("0.5 mW", _spellings("W"))]
Metres = Annotated[float, quantity("40 µm", _spellings("m"))]
SquareMetres = Annotated[float, quantity("2 cm^2", _spellings("m2", power=2))]
Seconds = Annotated[float, quantity("50 ms or 7 days", _spellings("s") | _CALENDAR)]
Fraction = Annotated[float, quantity("10% or 0.1", {"%": 0.01}), Field(ge=0, le=1)]

Positive = Field(gt=0)
NotNegative = Field(ge=0)

Range = tuple[float, float]


def _both_ends(written: Any) -> Any:
    return written if isinstance(written, list | tuple) else (written, written)


def _ordered(ends: Range) -> Range:
    if not 0 < ends[0] <= ends[1]:
        raise ValueError("expected [least, most], both above zero")
    return ends


Ordered = AfterValidator(_ordered)
OhmsRange = Annotated[tuple[Ohms, Ohms], BeforeValidator(_both_ends), Ordered]
MetresRange = Annotated[tuple[Metres, Metres], BeforeValidator(_both_ends), Ordered]
FaradsRange = Annotated[tuple[Farads, Farads], BeforeValidator(_both_ends), Ordered]
"""Each is [least, most], or one value that is both."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
