"""Every printed filter gives its stated count, on random tables with awkward names and cells."""

import datetime
import decimal
import json
import warnings

import duckdb
import lpexplain
import numpy as np
import pandas as pd
import pytest

ROWS = 400
NAMES = [
    "flow",
    " padded ",
    "# of orders",
    'say "hi"',
    "it's",
    "back\\slash",
    "two\nlines",
    "{0} %s",
    "größe (µm)",
    "select",
]
FRAME_NAMES = [*NAMES, 7, ("pump", "flow"), 1.5]


def spelled(pattern, **options):
    return lambda values, random: [pattern.format(value, **options) for value in values]


def with_some(make, *others):
    def cells(values, random):
        made = list(make(values, random))
        for row in random.choice(ROWS, 12, replace=False):
            made[row] = others[random.integers(len(others))]
        return made

    return cells


def clock(pattern):
    midnight = datetime.datetime(2026, 1, 1)
    return lambda values, _: [
        format(midnight + datetime.timedelta(seconds=round(v * 700)), pattern) for v in values
    ]


def typed(make, dtype):
    return lambda values, random: pd.array(make(values, random), dtype=dtype)


def plain(values, _):
    return values


def whole(values, _):
    return values.round().astype(int)


def words(usual, odd):
    return lambda values, random: [random.choice(odd if v > 68 else usual) for v in values]


def lacking(make, blank):
    return lambda values, random: [
        blank if value > 68 else cell
        for value, cell in zip(values, make(values[::-1].clip(max=60), random), strict=True)
    ]


# Each makes a column's cells from values near 50, or near 80 in the outliers.
CELLS = {
    "infinite": with_some(plain, np.inf, -np.inf),
    "code": with_some(lambda values, _: 130 - values, -999.0),
    "percent": spelled("{:.1f}%"),
    "currency": lambda values, _: [f"${value * 15:,.2f}" for value in values],
    "accounting": lambda values, _: [
        f"({v - 60:.2f})" if v > 60 else f"{60 - v:.2f}" for v in values
    ],
    "trailing minus": lambda values, _: [f"{v:.1f}-" if v > 60 else f"{v:.1f}" for v in values],
    "decimal comma": lambda values, _: [f"{value:.2f}".replace(".", ",") for value in values],
    "european": lambda values, _: [
        f"{value * 15:,.2f} €".translate({44: 46, 46: 44}) for value in values
    ],
    "unit": spelled("{} kg"),
    "currency in letters": spelled("EUR {}"),
    "dollars of a country": spelled("R$ {}"),
    "fortran": lambda values, _: [f"{value:.3E}".replace("E", "D") for value in values],
    "full width": lambda values, _: [
        "".join(chr(ord(c) + 0xFEE0) for c in str(value)) for value in values
    ],
    "laps": lambda values, _: [f"{value:.0f}:{value * 10 % 10:02.0f}" for value in values],
    "timed laps": lambda values, _: [f"{v // 60:.0f}:{v % 60:04.1f}" for v in values],
    "laps with commas": lambda values, _: [f"{v:.0f}:07,{v * 10 % 10:.0f}" for v in values],
    "negative laps": lambda values, _: [f"-{v // 60:.0f}:{v % 60:04.1f}" for v in values],
    "long hours": lambda values, _: [f"{v:.0f}:{v * 10 % 10:02.0f}:30" for v in values],
    "pandas' durations": lambda values, _: [str(pd.Timedelta(hours=v - 45)) for v in values],
    "Python's durations": lambda values, _: [str(datetime.timedelta(hours=45 - v)) for v in values],
    "padded numbers": with_some(spelled(" {} "), " ", " NA"),
    "strays": with_some(spelled("{}"), "oops", "?", "NaN", ""),
    "missing numbers": lacking(spelled("{}"), "?"),
    "missing by code": lacking(plain, -999.0),
    "code with a unit": lacking(spelled("{} kg"), "-999.0 kg"),
    "time": clock("%H:%M:%S"),
    "short time": with_some(clock("%H:%M"), ""),
    "twelve hours": clock("%I:%M %p"),
    "words": words(["a", "it's", 'say "b"'], ["{c}", "d\\"]),
    "padded words": words(["a", " a", "b "], [" c", "c ", "c"]),
    "no-break words": words(["a b", "c"], ["d e", "d\u00a0e"]),
    "missing words": lambda values, random: [
        random.choice(["?", "", "n/a"] if value > 68 else ["a", "b"]) for value in values
    ],
    "rare words": with_some(words(["a"], list("bcdefghij")), "?", ""),
    "none": words(["a", "b"], ["None"]),
    "booleans": words(["FALSE", "false"], ["TRUE", "true"]),
    "three states": words(["false", "unknown"], ["true"]),
    "numbered": with_some(words([100, 700, 1500], [500, 1200]), None),
}
FRAME_CELLS = {
    "float32": typed(lambda values, _: values.round() / 10, "float32"),
    "nullable": typed(with_some(whole, None), "Int8"),
    "decimals": lambda values, _: [decimal.Decimal(f"{value:.0f}") / 10 for value in values],
    "arrow": typed(with_some(plain, None), "double[pyarrow]"),
    "duration": lambda values, _: pd.to_timedelta(values, unit="s"),
    "time objects": lambda values, random: [
        datetime.time.fromisoformat(cell) for cell in clock("%H:%M:%S")(values, random)
    ],
    "categorical": typed(words([1.0, 2.0], [3.0, 12.0]), "category"),
    "categorical with gaps": lambda values, random: pd.Categorical(
        with_some(words([1, 2], [3, 12]), None)(values, random), categories=[1, 2, 3, 12]
    ),
    "flags": lambda values, _: values > 68,
    "tabs": words(["a\t", "a"], ["c\n", "\tc"]),
}


def awkward_table(kind, names, random):
    """The column of this kind sets the outliers apart, and a few ordinary rows too."""
    odd = np.zeros(ROWS, bool)
    odd[random.choice(ROWS, 42, replace=False)] = True
    values = (random.normal(50, 4, ROWS) + 30 * odd).round(1)
    odd[np.flatnonzero(odd)[:2]] = False
    name, other = (names[k] for k in random.choice(len(names), 2, replace=False))
    columns = {
        name: (CELLS | FRAME_CELLS)[kind](values, random),
        other: random.normal(size=ROWS).round(2),
        "heat": random.normal(size=ROWS).round(2),
    }
    return pd.DataFrame(columns), odd, name


def explained(data, odd, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return lpexplain.explain(data, odd, **options)


def check_filters(result, df, odd):
    groups = [group for group in result.groups if group.rule]
    assert groups, result
    for group in groups:
        rule, numbered = group.rule, df.set_axis(list(map(str, df.columns)), axis=1)
        if df.index.name:
            numbered = numbered.reset_index()
        numbered = numbered.assign(row_number=range(len(df)))
        found = eval(rule["pandas"], {"df": df, "pd": pd})
        by_sql = duckdb.sql(f"select row_number from numbered where {rule['sql']}").fetchall()
        for rows in df.index.get_indexer(found.index), np.array(by_sql, int).ravel():
            counts = np.isin(rows, group.rows).sum(), (~odd[rows]).sum()
            assert counts == (rule["matches"], rule["ordinary_matches"]), json.dumps(rule)


def options_for(kind, name):
    return {"category": [name]} if kind == "numbered" else {}


@pytest.mark.parametrize("kind", CELLS)
def test_filters_count_rightly_on_what_pandas_reads_from_the_file(kind, tmp_path):
    for seed in range(4):
        frame, odd, name = awkward_table(kind, NAMES, np.random.default_rng([seed, *kind.encode()]))
        frame.to_csv(tmp_path / "table.csv", index=False)
        result = explained(tmp_path / "table.csv", odd, **options_for(kind, " ".join(name.split())))
        check_filters(result, pd.read_csv(tmp_path / "table.csv"), odd)


@pytest.mark.parametrize("kind", [*CELLS, *FRAME_CELLS])
def test_filters_count_rightly_on_the_frame_that_was_passed(kind):
    for seed in range(4):
        random = np.random.default_rng([seed, *kind.encode()])
        frame, odd, name = awkward_table(kind, FRAME_NAMES, random)
        result = explained(frame, odd, **options_for(kind, " ".join(str(name).split())))
        check_filters(result, frame, odd)


@pytest.fixture
def simple():
    frame, odd, name = awkward_table("percent", NAMES[:2], np.random.default_rng(0))
    return frame.rename(columns={name: "load"}), odd


def test_filters_reach_columns_of_a_multiindex_and_levels_of_the_index(simple):
    frame, odd = simple
    stacked = frame.set_axis(pd.MultiIndex.from_product([["pump"], [1, 2, 3]]), axis=1)
    check_filters(explained(stacked, odd), stacked, odd)
    indexed = frame.set_axis(pd.Index(np.arange(ROWS) / 7 + 900 * odd, name="depth"))
    check_filters(explained(indexed, odd, features=["depth", "heat"]), indexed, odd)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "int32", "int64", "float32", "Int64"])
@pytest.mark.parametrize("law", ["sum", "ratio", "product"])
def test_filters_on_two_columns_neither_overflow_nor_round(law, dtype):
    random = np.random.default_rng(0)
    odd = np.arange(2000) < 60
    a = random.uniform(30, 150, len(odd))
    usual = {"sum": a + 20, "ratio": a * 1.5, "product": 5000 / a}[law]
    b = (usual * np.where(odd, 0.7, 1) if law != "sum" else usual - 30 * odd) + a.round(2) * 100 % 3
    scale = {"int16": 100, "int32": 10_000}.get(dtype, 1)
    frame = (pd.DataFrame({"a": a, "b": b, "c": a[::-1]}) * scale).round().astype(dtype)
    result = explained(frame, odd)
    assert any({"a", "b"} <= set(group.rule["text"].split()) for group in result.groups)
    check_filters(result, frame, odd)


@pytest.mark.parametrize("dtype", ["int32", "int64", "float32", "Int64"])
@pytest.mark.parametrize("law", ["−", "×", "/", "²"])
def test_filters_on_three_columns_neither_overflow_nor_round(law, dtype):
    a, b, c = np.random.default_rng(0).integers(1e6, 4e6, (3, 4000)).astype(float)
    term = {"−": a - b - c, "×": a * b * c, "/": a / (b * c), "²": a * b * b}[law]
    odd = term > np.quantile(term, 0.95)
    frame = pd.DataFrame({"a": a, "b": b, "c": c}).astype(dtype)
    result = explained(frame, odd)
    ((condition,),) = result.groups[0].rule["any_of"]
    assert {"add", "multiply"} & set(condition) and law in result.groups[0].rule["text"]
    check_filters(result, frame, odd)


@pytest.mark.parametrize(
    "dtypes", [("str", "category"), ("category", "category"), ("Int64", "float"), ("float", "str")]
)
def test_filters_compare_two_categories_by_value_and_pass_no_gap(dtypes):
    random = np.random.default_rng(0)
    odd = np.arange(2000) < 80
    home = random.integers(10, 30, len(odd))
    cells = {"home": home, "away": np.where(odd, np.roll(home, 1), home)}
    frame = pd.DataFrame(cells).astype(dict(zip(cells, dtypes, strict=True)))
    frame.loc[100:140, "away"] = None
    result = explained(frame, odd, category=list(cells))
    assert result.groups[0].rule["text"] == "away differs from home"
    check_filters(result, frame, odd)


def test_filters_compare_padded_codes_of_which_pandas_reads_one_as_numbers(tmp_path):
    odd = np.arange(2000) < 80
    home = np.char.mod("%02d", np.random.default_rng(0).integers(1, 9, len(odd)))
    frame = pd.DataFrame({"home": home, "away": np.where(odd, np.roll(home, 1), home)})
    frame.loc[70:90, "away"] = "XX"
    frame.to_csv(path := tmp_path / "table.csv", index=False)
    result = explained(path, odd, category=["home", "away"])
    assert result.groups[0].rule["text"] == "away differs from home"
    check_filters(result, pd.read_csv(path), odd)


@pytest.mark.parametrize("header", ["x,x,heat", "x,,heat", "x, x,heat"])
def test_filters_use_the_names_that_pandas_makes_up(simple, header, tmp_path):
    frame, odd = simple
    cells = frame.iloc[:, [1, 0, 2]].to_csv(index=False, header=False)
    (tmp_path / "table.csv").write_text(f"{header}\n{cells}")
    check_filters(explained(tmp_path / "table.csv", odd), pd.read_csv(tmp_path / "table.csv"), odd)


@pytest.mark.parametrize("pattern", ["%Y-%m-%d", "%d/%m/%Y %H:%M", "%Y-%m-%dT%H:%M:%S+09:00"])
def test_filters_read_dates_that_are_asked_for(simple, pattern):
    frame, odd = simple
    days = pd.to_timedelta(np.arange(ROWS) * 7 % 40 + 90 * odd, unit="D")
    frame["due"] = (pd.Timestamp("2026-01-01 10:30") + days).strftime(pattern)
    check_filters(explained(frame, odd, features=["due", "heat"]), frame, odd)


def due_near_midnight(simple, zone):
    """The outliers are due a few hours later, so a filter in another zone miscounts."""
    frame, odd = simple
    hours = pd.to_timedelta(np.arange(ROWS) % 3 + 6 * odd, unit="h")
    frame["due"] = (pd.Timestamp("2026-01-01 20:00") + hours).tz_localize(zone)
    return frame[["due", "heat"]], odd


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "dateutil/America/Chicago", "-07:30"])
@pytest.mark.parametrize("backend", ["numpy_nullable", "pyarrow"])
def test_filters_read_a_zoned_timestamp_by_its_wall_clock(simple, zone, backend):
    frame, odd = due_near_midnight(simple, zone)
    frame = frame.convert_dtypes(dtype_backend=backend)
    check_filters(explained(frame, odd, features=["due", "heat"]), frame, odd)


def test_sql_reads_a_files_offsets_whether_as_text_or_as_instants(simple, tmp_path):
    frame, odd = due_near_midnight(simple, "-07:30")
    frame.to_csv(path := tmp_path / "table.csv", index=False)
    result = explained(path, odd, features=["due", "heat"])
    check_filters(result, pd.read_csv(path), odd)
    rule = result.groups[0].rule
    found = duckdb.read_csv(str(path)).filter(rule["sql"])
    assert len(found) == rule["matches"] + rule["ordinary_matches"]


def test_the_pandas_filter_reaches_a_file_with_two_header_rows(tmp_path):
    frame, odd, _ = awkward_table("infinite", ["a", "b"], np.random.default_rng(0))
    frame.columns = pd.MultiIndex.from_tuples([("in", "a"), ("in", "b"), ("out", "a")])
    frame.rename_axis("reading").to_csv(path := tmp_path / "table.csv")
    rule = explained(path, odd).groups[0].rule
    df = pd.read_csv(path, header=[0, 1], index_col=0)
    assert len(eval(rule["pandas"], {"df": df})) == rule["matches"] + rule["ordinary_matches"]


def test_a_filter_for_missing_cells_passes_no_row_of_bare_commas(tmp_path):
    frame, odd, _ = awkward_table("missing numbers", NAMES[:2], np.random.default_rng(0))
    frame.loc[np.flatnonzero(~odd)[50]] = None
    frame.to_csv(tmp_path / "table.csv", index=False)
    check_filters(explained(tmp_path / "table.csv", odd), pd.read_csv(tmp_path / "table.csv"), odd)


def test_numbers_are_listed_in_their_order():
    frame, odd, name = awkward_table("numbered", ["rate", "x"], np.random.default_rng(0))
    rule = explained(frame, odd, category=name, groups=1).groups[0].rule
    assert rule["text"] == f"{name} is one of 500, 1200"


def test_a_plain_column_gets_a_plain_filter(result):
    for group in result.groups:
        assert "float" not in group.rule["pandas"] and "CAST" not in group.rule["sql"]
