import lpexplain
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

ROWS = 4000


@pytest.fixture
def even():
    cells = np.random.default_rng(3).uniform(1, 10, size=(ROWS, 6)).round(3)
    yield pd.DataFrame(cells, columns=list("abcdef"))
    plt.close("all")


def first_picture(frame, outliers):
    figure = lpexplain.explain(frame, np.asarray(outliers)).plot(groups=1, plots=1)
    figure.savefig("picture.png", dpi=20)
    (axes,) = figure.axes
    return axes


def group_bars(axes):
    return [bar for bars in axes.containers for bar in bars if to_hex(bar.get_fc()) == "#d04a02"]


def test_one_column_is_two_distributions_in_its_own_units(even):
    even.loc[:79, "c"] += 12
    axes = first_picture(even, even.index < 80)
    assert axes.get_xlabel() == "c"
    assert sum(bar.get_height() for bar in group_bars(axes)) == pytest.approx(1)
    assert all(12 < bar.get_x() < 22.1 for bar in group_bars(axes) if bar.get_height())


def test_a_category_is_bars_and_its_values_stay_text():
    sites = np.random.default_rng(0).choice(["north", "south"], ROWS).astype(object)
    sites[:80] = r"$\nonsense$"
    axes = first_picture(pd.DataFrame({r"$\site$": sites}), np.arange(ROWS) < 80)
    assert axes.get_ylabel() == r"$\site$"
    assert axes.get_yticklabels()[0].get_text() == r"$\nonsense$"
    assert [bar.get_width() for bar in group_bars(axes)] == [1, 0, 0]


def test_a_law_is_its_curve_among_the_rows_that_pass_the_other_conditions(even):
    even["site"] = np.where(even.index % 2, "north", "south")
    axes = first_picture(even, (even.a * even.b >= 60) & (even.site == "north"))
    assert axes.get_title("right").startswith("Only rows where site is north")
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("a", "b")
    np.testing.assert_allclose(axes.lines[0].get_xydata().prod(axis=1), 60, rtol=0.02)
    ordinary = np.ma.compress_rows(axes.collections[0].get_offsets())
    assert len(ordinary) > ROWS / 3
    assert ordinary.prod(axis=1).max() < 60.1


def test_many_columns_are_a_profile(even):
    even.loc[:79, list("abde")] += 12
    axes = first_picture(even, even.index < 80)
    assert {label.get_text()[0] for label in axes.get_yticklabels()} == set("abde")
