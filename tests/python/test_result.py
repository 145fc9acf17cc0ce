import html
import json
import pickle
import re
from pathlib import Path

import lpexplain
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest


def test_groups_and_labels_agree_with_the_json(result):
    found = result.to_dict()
    assert [group.size for group in result.groups] == [32, 30, 28, 14]
    for group, expected in zip(result.groups, found["groups"], strict=True):
        assert (group.reason, group.rule) == (expected["reason"], expected["rule"])
        assert list(group.plots[0].features) == expected["plots"][0]["features"]
        assert group.rows.tolist() == [
            o["row"] for o in found["outliers"] if o["group"] == group.id
        ]
        assert np.flatnonzero(result.labels == group.id).tolist() == group.rows.tolist()


def test_groups_and_outliers_name_the_columns_of_their_causes():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(1000, 4)), columns=list("abcd"))
    frame["site"] = random.choice(["north", "south"], 1000)
    frame.loc[:29, "c"] += 12
    frame.loc[:29, "a"] -= 5
    frame.loc[30:49, "site"] = "west"
    result = lpexplain.explain(frame, range(50))
    assert [group.columns for group in result.groups] == [
        [lpexplain.Column("c", "high"), lpexplain.Column("a", "low")],
        [lpexplain.Column("site", "category")],
    ]
    own = result.to_frame()["columns"]
    assert own.map(list).tolist() == [o["columns"] for o in result.to_dict()["outliers"]]
    assert (set(own[0]), own[30]) == ({"a", "c"}, ("site",))


@pytest.mark.parametrize("columns", [["site"], ["site", "load"]])
def test_a_table_with_no_pair_of_numbers_has_every_output(columns):
    random = np.random.default_rng(0)
    sites = ["west"] * 20 + list(random.choice(["north", "south"], 480))
    frame = pd.DataFrame({"site": sites, "load": random.normal(size=500)})[columns]
    result = lpexplain.explain(frame, range(20))
    (group,) = result.groups
    assert (group.rule["any_of"], group.plots) == ([[{"category": "site", "in": ["west"]}]], [])
    assert result.to_frame()["site"].tolist() == ["west"] * 20
    assert len(result.plot().axes) == 1
    assert pickle.loads(pickle.dumps(result)).to_html() == result.to_html()
    plt.close("all")


def test_files_and_arrays_are_the_commands(result, run, command, pumps_csv):
    outputs = ["--svg", "theirs", "--dump", "arrays", "--model", "theirs/model.json"]
    Path("theirs").mkdir()
    run(command, "explain", pumps_csv, *outputs, "--json", "theirs/out.json", "--report", "page")
    result.save_svg("ours")
    result.save_model("ours/model.json")
    result.save_json(Path("ours/out.json"))
    theirs, ours = ({p.name: p.read_text() for p in Path(d).iterdir()} for d in ["theirs", "ours"])
    assert ours == theirs
    for name in ["X", "SQ", "V", "S", "W", "matched"]:
        np.testing.assert_array_equal(getattr(result, name), np.load(f"arrays/{name}.npy"))
    best = [list(result.pairs[k]) for k in result.SQ[:, 0]]
    assert best == [outlier["best_pair"] for outlier in result.to_dict()["outliers"]]
    assert not result.X.flags.writeable


def test_arrays_can_be_left_out(pumps):
    with pytest.raises(AttributeError, match="keep_arrays"):
        _ = lpexplain.explain(pumps, keep_arrays=False).X


def test_the_frame_has_each_outliers_values(pumps):
    result = lpexplain.explain(pumps.rename(columns={"flow_m3h": "score"}))
    frame = result.to_frame()
    assert frame["score_input"].equals(pumps.flow_m3h[pumps.outlier == 1])
    assert (frame["time"] == pumps.timestamp[pumps.outlier == 1]).all()
    assert frame["group"].tolist() == result.labels[result.rows].tolist()
    result.save_csv("rows.csv")
    assert len(Path("rows.csv").read_text().splitlines()) == len(frame) + 1


def test_a_notebook_gets_the_page_in_a_sandbox(pumps):
    result = lpexplain.explain(pumps.rename(columns={"supply_volts": '"></iframe><b>'}))
    cell = re.fullmatch(
        r'<iframe [^<>]*sandbox="(.*?)"[^<>]*srcdoc="([^"<>]*)"></iframe>', result._repr_html_()
    )
    result.save_report("page.html")
    assert "allow-same-origin" not in cell[1]
    assert html.unescape(cell[2]) == Path("page.html").read_text()
    assert repr(result).startswith("104 outliers among 1,464 rows")


def test_plots_draw_each_group_in_its_own_units(pumps):
    pumps = pumps.rename(columns={"supply_volts": r"$\nonsense$"})
    pumps.loc[7, "bearing_temp_c"] = 1e6
    result = lpexplain.explain(pumps)
    figure = result.plot(plots=1)
    figure.savefig("plots.png", dpi=20)
    assert "function" in {axes.get_xscale() for axes in figure.axes}
    for group in result.groups:
        x, y = group.plots[0].features
        axes = next(
            each
            for each in result.plot(groups=group.id).axes
            if each.get_xlabel().startswith(x) and each.get_ylabel().startswith(y)
        )
        (members,) = (dots for dots in axes.collections if dots.get_label() == f"group {group.id}")
        np.testing.assert_allclose(members.get_offsets(), pumps.iloc[group.rows][[x, y]], rtol=1e-4)
    assert len(figure.axes) == len(result.groups) + len(result.episodes)
    with pytest.raises(ValueError, match="no group 9"):
        result.plot(groups=[9])
    plt.close("all")


@pytest.mark.parametrize("time", ["timestamp", "row"])
def test_an_episode_is_drawn_over_its_own_times(pumps, time):
    result = lpexplain.explain(pumps, time=time)
    (episode,) = result.episodes
    axes = result.plot(episodes=episode.id).axes[0]
    (line,) = (line for line in axes.lines if line.get_label() == "episode")
    own = pumps.loc[episode.rows].assign(row=episode.rows)
    assert axes.get_ylabel() == episode.columns[0].name
    np.testing.assert_array_equal(line.get_xdata(), own[time].to_numpy())
    np.testing.assert_allclose(line.get_ydata(), own[axes.get_ylabel()])
    with pytest.raises(ValueError, match="no episode 2"):
        result.plot(episodes=2)
    plt.close("all")


def test_a_table_that_has_changed_since_is_not_drawn():
    table = np.random.default_rng(0).normal(size=(60_000, 3))
    table[:20, 0] += 9
    result = lpexplain.explain(table, range(20))
    table += 1000
    assert result.plot().axes[0].get_xlim()[1] < 20


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_pickle_holds_everything(plant):
    result = lpexplain.explain(plant.set_index("order_id"), missing=-999, without=["embed"])
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.to_json(), copy.to_html()) == (result.to_json(), result.to_html())
    assert copy.to_frame().equals(result.to_frame())
    np.testing.assert_array_equal(copy.S, result.S)
    assert copy.assign(plant[:500]).to_json() == result.assign(plant[:500]).to_json()


def test_pickles_of_version_1_still_load():
    with open(Path(__file__).with_name("version_1.pickle"), "rb") as file:
        result, forest, classifier, expected = pickle.load(file)
    assert [[g.size, g.reason] for g in result.groups] == expected["groups"]
    assert result.X.shape == (8, 3)
    assert result.groups[0].rule["text"] in html.unescape(result.to_html())
    assert result.assign([[0, 9, 0]]).labels.tolist() == [1]
    assert forest.score_samples([[0, 9, 0]]) == pytest.approx(expected["score"])
    assert classifier.predict([[0, 9, 0]]).tolist() == [True]
    assert classifier.columns_ == ["number"] * 3


def test_a_pickle_from_a_later_release_says_so(result):
    later = re.sub(rb"gversion[\x01-\x16]", b"gversion\x17", pickle.dumps(result))
    with pytest.raises(ValueError, match="later release"):
        pickle.loads(later)


def test_assigning_is_the_commands(pumps, pumps_csv, run, command):
    result = lpexplain.explain(pumps[:1000], missing=62.5)
    result.save_model("model.json")
    expected = json.loads(run(command, "assign", "model.json", pumps_csv, "--json", "-"))
    for row in expected["rows"]:
        row.pop("line", None)
    model = pickle.loads(pickle.dumps(lpexplain.load_model("model.json")))
    for assigner in [result, model]:
        assert assigner.assign(pumps).to_dict() == expected

    assigned = result.assign(pumps[1000:])
    frame = assigned.to_frame()
    assert frame.index.equals(pumps.index[1000:])
    assert (frame["status"] == "known").tolist() == (assigned.labels > 0).tolist()
    # The bearing fault comes only after row 1000.
    worn = lpexplain.explain(pumps).episodes[0].rows
    worn = worn[pumps.intake[worn] != "river"]  # Those may have a known fault too.
    assert (assigned.labels[worn - 1000] == -1).all()


def test_an_assignments_frame_is_its_json_as_after_a_pickle(pumps, result):
    later = pumps[1000:].copy()
    later.loc[later.index[:3], result.model.features] = np.nan
    assigned = result.assign(later)
    frame, copy = assigned.to_frame(), pickle.loads(pickle.dumps(assigned))
    assert {"id", "time"} <= set(frame) and frame["status"].nunique() > 2
    assert frame.equals(copy.to_frame()) and list(frame) == list(copy.to_frame())
    assert (copy.to_json(), repr(copy)) == (assigned.to_json(), repr(assigned))


def test_a_pickled_assignment_keeps_the_columns_that_no_row_fills(pumps, result):
    later = pumps[1000:1003].copy()
    later[result.model.features] = np.nan
    assigned = result.assign(later)
    assert list(pickle.loads(pickle.dumps(assigned)).to_frame()) == list(assigned.to_frame())


def test_an_array_is_assigned_by_position(result, readings):
    assert (
        result.assign(readings.to_numpy()).labels.tolist()
        == result.assign(readings).labels.tolist()
    )


def test_a_file_that_cannot_be_written_is_named(result):
    with pytest.raises(ValueError, match=r"nowhere/page\.html"):
        result.save_report("nowhere/page.html")
