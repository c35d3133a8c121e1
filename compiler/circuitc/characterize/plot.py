"""The picture of a characterization: what the surrogate predicts against what ngspice gave."""

import io

from matplotlib.figure import Figure

from circuitc.characterize import SPLITS, Characterization
from circuitc.characterize.tanh import SHAPE_NAMES, tanh_curves

_UNITS = ("V", "V", "V", "1/V")
_EXAMPLES = 6


def plot(result: Characterization, title: str) -> bytes:
    figure = Figure(figsize=(12, 6.4), layout="constrained")
    figure.suptitle(title)
    panels = figure.subplot_mosaic([["curves", *SHAPE_NAMES[:2]], ["curves", *SHAPE_NAMES[2:]]])
    predicted = result.surrogate.shapes(result.sizings)
    scores = result.r_squared("test")
    for column, (name, unit) in enumerate(zip(SHAPE_NAMES, _UNITS, strict=True)):
        panel, true = panels[name], result.shapes[:, column]
        for index, split in enumerate(SPLITS):
            rows = result.split == index
            panel.plot(true[rows], predicted[rows, column], ".", markersize=2, label=split)
        panel.axline((true[0], true[0]), slope=1, color="black", linewidth=0.5)
        panel.set(xlabel=f"fitted to ngspice ({unit})", ylabel=f"surrogate ({unit})")
        panel.set_title(f"{name} (η{column + 1}): test R² = {scores[column]:.4f}", fontsize=10)
    panels[SHAPE_NAMES[0]].legend(markerscale=5)
    shown = (result.split == SPLITS.index("test")).nonzero()[0][:_EXAMPLES]
    curves = panels["curves"]
    curves.plot(result.volts[shown].T, result.curves[shown].T)
    curves.set_prop_cycle(None)
    curves.plot(result.volts[shown].T, tanh_curves(predicted, result.volts)[shown].T, "--")
    curves.set(xlabel="input (V)", ylabel="output (V)")
    curves.set_title("test sizings: ngspice (solid), surrogate (dashed)", fontsize=10)
    figure.savefig(file := io.BytesIO(), format="png", dpi=110)
    return file.getvalue()
