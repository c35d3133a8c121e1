"""Writes freshness.csv: made-up readings of the sensors in a food pack, as a logger saves them."""

from pathlib import Path

import numpy as np
import pandas as pd


def readings(rows: int, seed: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    state = rng.choice(3, rows, p=[0.45, 0.3, 0.25])
    decay = state + rng.uniform(-0.3, 0.3, rows)
    sealed = rng.random(rows) < 0.6
    temperature = rng.normal(5, 2.5, rows)
    # The gas sensor drifts with temperature, and an open pack lets carbon dioxide out.
    ammonia = 4 + 9 * decay + 0.8 * (temperature - 5) + rng.normal(0, 1.2, rows)
    carbon_dioxide = 600 + np.where(sealed, 900, 350) * (decay + 0.5) + rng.normal(0, 120, rows)
    humidity = 72 + 5 * decay + rng.normal(0, 3, rows)
    return pd.DataFrame(
        {
            "pack_id": 1001 + np.arange(rows),
            "time": pd.date_range("2025-03-03 08:00", periods=rows, freq="20min"),
            "temperature_c": temperature.round(1),
            "humidity_pct": np.where(rng.random(rows) < 0.02, np.nan, humidity.round(1)),
            "ammonia_ppm": ammonia.clip(0).round(2),
            "co2_ppm": carbon_dioxide.round().astype(int),
            "pack": np.where(sealed, "sealed", "open"),
            "state": np.array(["fresh", "ageing", "spoiled"])[state],
        }
    )


if __name__ == "__main__":
    path = Path(__file__).with_name("freshness.csv")
    readings(300).to_csv(path, index=False, lineterminator="\n")
