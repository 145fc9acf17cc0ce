import lpexplain
import pandas as pd
import pytest


@pytest.mark.parametrize(
    ("column", "options", "advice"),
    [
        (["1,234", "5,678", "2,345"], {}, 'decimal="." or decimal=","'),
        (["01/02/2024"] * 3, {"features": "it"}, 'date_order="dmy" or "mdy"'),
        (["a", "b", "--c"], {"outliers": "it"}, r'"--c" .* outliers="it=VALUE"'),
        ([1, 2, 3], {"scores": "it"}, 'scores= needs top=50 or top="1%"'),
        ([1, 2, 3], {"features": "it", "ignore": "it"}, "both features= and ignore= name"),
        ([1, 2, 3], {"lambda_": -1}, "^lambda_ must"),
        ([1, 2, 3], {"max_groups": 0}, "^max_groups must"),
    ],
)
def test_errors_name_pythons_arguments(column, options, advice):
    with pytest.raises(ValueError, match=advice):
        lpexplain.explain(pd.DataFrame({"x": [3, 1, 2], "it": column}), **options)


def test_notes_name_pythons_arguments_and_a_model_keeps_the_codes(readings, pumps):
    readings.loc[::40, "supply_volts"] = -999
    result = lpexplain.explain(readings, pumps["outlier"])
    assert "keep_codes=True" in str(result)
    assert "--" not in str(result) + result.to_json()
    lone = readings[:1]  # Too few rows to show -999 as a code.
    assert result.assign(lone).to_frame()["status"].tolist() == ["not_judged"]
