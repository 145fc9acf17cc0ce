import lpexplain
import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def pumps(pumps_csv):
    return pd.read_csv(pumps_csv, parse_dates=["timestamp"], float_precision="round_trip")


@pytest.fixture
def readings(pumps):
    return pumps.drop(columns=["reading_id", "timestamp", "shift", "intake", "outlier"])


@pytest.fixture
def result(pumps):
    return lpexplain.explain(pumps)


@pytest.fixture(scope="session")
def plant():
    """More rows than a sample holds, and a column for each of the readers' rules."""
    rows = 50_000
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(rows, 4)).round(4), columns=list("abcd"))
    faulty = random.choice(rows, 70, replace=False)
    frame.loc[faulty[:40], "a"] += 3.5
    frame.loc[faulty[40:], ["c", "d"]] -= 3
    frame.loc[::97, "b"] = -999
    frame.loc[5::301, "d"] = np.nan
    frame.loc[30_000, "c"] = np.inf
    frame["order_id"] = 2**62 + 3 * np.arange(rows)
    frame["counter"] = np.arange(rows) + 7
    frame["when"] = pd.date_range("2026-01-01", periods=rows, freq="61s")
    frame["site"] = random.choice(["north", "a long name, with a comma", "süd"], rows)
    frame["typed"] = np.where(
        np.arange(rows) == 41_234, "oops", random.integers(0, 900, rows).astype(str)
    )
    frame["is_anomaly"] = frame.index.isin(faulty)
    return frame


@pytest.fixture(scope="session")
def plant_csv(plant, tmp_path_factory):
    path = tmp_path_factory.mktemp("plant") / "plant.csv"
    plant.to_csv(path, index=False)
    return path
