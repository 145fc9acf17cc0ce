"""Paths, Parquet and Arrow's types."""

import datetime
import decimal
import re
import uuid

import duckdb
import lpexplain
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest


def without_places(result):
    """The JSON, less the lines that only a text file has."""
    found = result.to_dict()
    for outlier in found["outliers"]:
        outlier.pop("line", None)
    found["notes"] = re.sub(r"(on line|in row) \d+", "", str(found["notes"]))
    return found


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("options", [{}, {"features": ["a", "c"]}, {"ignore": ["site", "b"]}])
def test_parquet_and_arrow_files_give_the_json_of_their_csv(plant, plant_csv, tmp_path, options):
    expected = without_places(lpexplain.explain(plant_csv, **options))
    assert sum(group["size"] for group in expected["groups"]) == 70
    plant.to_parquet(tmp_path / "pandas.parquet", row_group_size=7000)
    plant.to_feather(tmp_path / "pandas.arrow", chunksize=3000)
    pl.from_pandas(plant).write_parquet(tmp_path / "polars.parquet")
    duckdb.from_df(plant).write_parquet(str(tmp_path / "duckdb.parquet"))
    for path in tmp_path.iterdir():
        assert without_places(lpexplain.explain(path, **options)) == expected, path.name


@pytest.mark.parametrize("dtype", ["uint8", "int16", "int32", "timedelta64[s]"])
def test_narrow_integers_and_durations_give_the_rule_of_their_csv(dtype, tmp_path):
    odd = np.arange(300) % 30 == 0
    values = (np.arange(300) * 7 % 23 + 100 * odd) * (1000 if dtype == "int32" else 1)
    frame = pd.DataFrame({"load": values.astype(dtype), "outlier": odd})
    frame.to_csv(tmp_path / "t.csv", index=False)
    frame.to_parquet(tmp_path / "t.parquet")
    text, typed = (without_places(lpexplain.explain(tmp_path / f)) for f in ("t.csv", "t.parquet"))
    if dtype.startswith("time"):  # pandas reads them from CSV as text, so their filters differ.
        text, typed = ([found["outliers"], found["groups"][0]["reason"]] for found in (text, typed))
    assert text == typed


def test_a_folder_of_parquet_files_has_its_keys_as_columns(pumps, tmp_path):
    pumps.to_parquet(tmp_path, partition_cols=["shift"])
    result = lpexplain.explain(str(tmp_path), describe="shift")
    assert result.categories == ["intake", "shift", "file"]
    expected = pumps[pumps.outlier == 1].set_index("reading_id")["shift"]
    found = result.to_frame()
    assert dict(zip(found["id"], found["shift"], strict=True)) == expected.to_dict()


def test_a_list_of_paths_may_mix_formats_and_be_assigned(pumps, result, tmp_path):
    pumps[:700].to_parquet(tmp_path / "a.parquet")
    pumps[700:].iloc[:, ::-1].to_csv(tmp_path / "b.csv", index=False)
    paths = [tmp_path / "a.parquet", tmp_path / "b.csv"]
    joined = lpexplain.explain(paths, ignore="file")
    assert [group.reason for group in joined.groups] == [group.reason for group in result.groups]
    assert result.assign(paths).labels.tolist() == result.assign(pumps).labels.tolist()


def test_a_path_takes_the_options_for_files(readings, tmp_path):
    path = tmp_path / "bare.txt"
    readings.iloc[:, :2].to_csv(path, sep="|", header=False, index=False, encoding="utf-16-le")
    options = {"delimiter": "|", "header": False, "encoding": "utf-16le", "names": ["p", "q"]}
    assert lpexplain.explain(path, [3], **options).features == ["p", "q"]
    with pytest.raises(TypeError, match="sheet is for files"):
        lpexplain.explain(readings, sheet="one")
    with pytest.raises(FileNotFoundError):
        lpexplain.explain(tmp_path / "absent.csv")


def test_a_saved_index_is_no_cause(pumps, tmp_path):
    shuffled = pumps.sort_values("outlier", ignore_index=True).sample(frac=1, random_state=0)
    shuffled.to_parquet(tmp_path / "t.parquet")
    assert "__index_level_0__" not in lpexplain.explain(tmp_path / "t.parquet").features


SECONDS = [61, -5, None, 86_400 * 31 + 7, 61, 61, 3, 12]


def beside(column):
    return pa.table({"x": np.random.default_rng(0).normal(size=len(column)), "it": column})


def read_column(table, **options):
    return lpexplain.explain(table, [0, 1, 2, 3], **options).to_frame()


@pytest.mark.parametrize(
    "table",
    [
        beside(pa.array(SECONDS).cast(pa.decimal256(60, 40))),
        beside(pa.array(SECONDS).cast(pa.decimal128(38, 18))),
        beside(pc.run_end_encode(pa.array([9, 9, *SECONDS]))[2:]),
        beside(pa.array(SECONDS, pa.duration("s"))),
        beside(
            pa.array(
                [s and (s // 2_592_000, 0, s % 2_592_000 * 10**9) for s in SECONDS],
                pa.month_day_nano_interval(),
            )
        ),
        pl.from_arrow(beside(pa.array(SECONDS))).cast({"it": pl.Int128}),
    ],
    ids=["decimal256", "decimal128", "run ends", "duration", "interval", "int128"],
)
def test_arrow_types_read_as_their_numbers(table):
    np.testing.assert_array_equal(read_column(table)["it"], np.array(SECONDS[:4], float))


def test_decimals_round_as_their_text_does():
    cells = [decimal.Decimal(text) for text in ["0.1", "50.12", "-7.3", "1e-9"] * 2]
    for kind in pa.decimal128(12, 9), pa.decimal128(38, 18), pa.decimal256(50, 25):
        assert read_column(beside(pa.array(cells, kind)))["it"].tolist() == [0.1, 50.12, -7.3, 1e-9]


def test_a_uuid_is_an_id_bytes_are_text_and_a_list_is_skipped(tmp_path):
    ids = [uuid.UUID(int=k * 2**100 + k) for k in range(8)]
    table = beside(pa.array([b"a", b"\xc3\xbc"] * 4))
    table = table.append_column("id", pa.array([one.bytes for one in ids], pa.uuid()))
    table = table.add_column(0, "vector", pa.array([[1.0, 2.0]] * 8))
    pq.write_table(table, tmp_path / "t.parquet")
    for data in table, tmp_path / "t.parquet":
        found = read_column(data)
        assert found["id"].tolist() == list(map(str, ids[:4]))
        assert found["it"].tolist() == ["a", "ü", "a", "ü"]
        assert "vector" not in found


@pytest.mark.parametrize("zone", ["Europe/Berlin", "Asia/Tokyo", "UTC", "-03:30"])
def test_a_time_zone_gives_its_wall_clock(zone, tmp_path):
    # The clocks of Berlin go forward among these.
    start = datetime.datetime(2024, 3, 30, 23, tzinfo=datetime.UTC)
    table = beside(pa.array(pd.date_range(start, periods=8, freq="h"), pa.timestamp("ms", zone)))
    expected = table.to_pandas()["it"].dt.tz_localize(None).tolist()[:4]
    pq.write_table(table, tmp_path / "t.parquet")
    for data in table, table.to_pandas(types_mapper=pd.ArrowDtype), tmp_path / "t.parquet":
        assert read_column(data)["time"].tolist() == expected


def test_the_year_9999_is_a_time(readings):
    frame = readings.assign(valid_to=np.array(["9999-12-31"] * len(readings), "M8[s]"))
    assert lpexplain.explain(frame, [1]).to_frame()["time"].iloc[0].year == 9999
