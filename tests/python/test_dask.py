from itertools import pairwise

import dask
import dask.dataframe as dd
import lpexplain
import numpy as np
import pytest
from distributed import Client, LocalCluster
from lpexplain import _dask
from sklearn.ensemble import IsolationForest

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def cut_at(frame, rows):
    ends = [0, *rows, len(frame)]
    parts = [dask.delayed(frame.iloc[a:b]) for a, b in pairwise(ends)]
    return dd.from_delayed(parts, meta=frame.iloc[:0])


def test_without_a_cluster(plant, plant_csv, cli_json):
    assert lpexplain.explain(cut_at(plant, [0, 20_000])).to_json() == cli_json(plant_csv)


@pytest.fixture(scope="class")
def cluster():
    with (
        LocalCluster(
            host="127.0.0.1",
            n_workers=2,
            threads_per_worker=1,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
            worker_dashboard_address=None,
        ) as local,
        Client(local) as client,
    ):
        yield client


@pytest.mark.usefixtures("cluster")
class TestOnTwoWorkers:
    @pytest.mark.parametrize(
        "rows", [[], [25_000], [0, 1, 1, 30, 41_234, 41_235, 50_000], range(4001, 50_000, 4001)]
    )
    def test_same_json_however_it_is_cut(self, rows, plant, plant_csv, cli_json):
        assert lpexplain.explain(cut_at(plant, rows)).to_json() == cli_json(plant_csv)

    @pytest.mark.parametrize(
        ("options", "words"),
        [
            ({"detect": True, "missing": -999}, "--detect --missing -999"),
            ({"scores": "a", "top": 30}, "--scores a --top 30"),
        ],
    )
    def test_other_choices_of_outliers(self, options, words, plant, plant_csv, cli_json):
        result = lpexplain.explain(cut_at(plant, [777, 30_001]), **options)
        assert result.to_json() == cli_json(plant_csv, *words.split())

    def test_same_page_with_a_named_index(self, plant):
        indexed = plant.set_index("counter")
        assert (
            lpexplain.explain(cut_at(indexed, [9, 30_001])).to_html()
            == lpexplain.explain(indexed).to_html()
        )

    def test_a_detector_runs_on_each_partition(self, pumps, readings):
        detector = IsolationForest(n_estimators=10, contamination=0.03, random_state=0).fit(
            readings
        )
        result = lpexplain.explain(cut_at(pumps, [0, 500]), detector)
        assert result.to_json() == lpexplain.explain(pumps, detector).to_json()

    def test_the_table_stays_on_the_workers(self, monkeypatch):
        def part(seed):
            import pandas

            values = np.random.default_rng(seed).normal(size=(250_000, 8))
            values[:5, seed % 3] += 9
            return pandas.DataFrame(values, columns=list("abcdefgh"))

        received = []
        exchange = _dask.Partitions._exchange

        def counted(self, requests):
            for reply in exchange(self, requests):
                received.append(len(reply))
                yield reply

        monkeypatch.setattr(_dask.Partitions, "_exchange", counted)
        rows = [250_000 * seed + k for seed in range(8) for k in range(5)]
        result = lpexplain.explain(dd.from_map(part, range(8), meta=part(0).iloc[:0]), rows)
        assert sum(group.rule["matches"] for group in result.groups) == 40
        assert sum(received) < 0.05 * (2_000_000 * 8 * 8)
