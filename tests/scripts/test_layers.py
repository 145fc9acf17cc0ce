"""scripts/check_layers.py, on small trees."""

import subprocess
import sys

import pytest

HEADERS = [
    "include/lpexplain/read.hpp",
    "include/lpexplain/report.hpp",
    "include/lpexplain/table.hpp",
    "kernels/cpu/a.hpp",
    "src/base/a.hpp",
    "src/cli/a.hpp",
    "src/data/a.hpp",
    "src/io/csv/a.hpp",
    "src/report/made.hpp.in",
    "src/stages/judge/a.hpp",
    "src/tasks/devices/a.hpp",
    "tests/a.hpp",
]


@pytest.fixture
def check(root, tmp_path):
    """Gives the exit status and the complaints for these headers and one more file."""

    def check(path, line, headers=HEADERS):
        for name, text in {**dict.fromkeys(headers, ""), path: f"#pragma once\n{line}\n"}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        command = [sys.executable, root / "scripts/check_layers.py", tmp_path]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.returncode, done.stderr.splitlines()

    return check


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("src/model/b.cpp", '#include "data/a.hpp"'),
        ("src/model/b.cpp", '#include "lpexplain/table.hpp"'),
        ("src/runtime/b.cpp", '#include "cpu/a.hpp"'),
        ("kernels/cuda/b.cu", '#include "base/a.hpp"'),
        ("src/stages/judge/b.cpp", '#include "stages/judge/a.hpp"'),
        ("src/tasks/explain/b.cpp", '#include "stages/judge/a.hpp"'),
        ("src/tasks/explain/b.cpp", '#include "tasks/devices/a.hpp"'),
        ("src/io/xlsx/b.cpp", '#include "lpexplain/read.hpp"'),
        ("src/python/b.cpp", '#include "io/csv/a.hpp"'),
        ("src/partitions/b.cpp", '#include "io/csv/a.hpp"'),
        ("src/report/b.cpp", '#include "report/made.hpp"'),
        ("src/base/b.cpp", "#include <fmt/core.h>"),
        ("src/base/b.cpp", '// #include "data/a.hpp"'),
    ],
)
def test_allows(check, path, line):
    assert check(path, line) == (0, [])


@pytest.mark.parametrize(
    ("path", "line", "words"),
    [
        ("src/base/b.cpp", '#include "data/a.hpp"', "base may not include data, which is above"),
        ("src/base/b.cpp", '#include "cpu/a.hpp"', "kernels, which is above"),
        ("src/base/b.cpp", '#include "../data/a.hpp"', "data, which is above"),
        ("src/base/b.cpp", "  #  include<data/a.hpp>", "data, which is above"),
        ("src/base/b.hpp.in", '#include "data/a.hpp"', "data, which is above"),
        ("kernels/cuda/b.cuh", '#include "lpexplain/table.hpp"', "data, which is above"),
        ("include/lpexplain/matrix.hpp", '#include "table.hpp"', "data, which is above"),
        ("src/persist/b.cpp", '#include "lpexplain/report.hpp"', "report, which is beside"),
        ("src/persist/b.cpp", '#include "report/made.hpp"', "report, which is beside"),
        ("src/python/b.cpp", '#include "cli/a.hpp"', "cli, which is beside"),
        ("src/stages/rules/b.cpp", '#include "stages/judge/a.hpp"', "the stage judge"),
        ("src/stages/b.hpp", '#include "stages/judge/a.hpp"', "the stage judge"),
        ("src/bayes/b.cpp", '#include "io/csv/a.hpp"', "for the fronts alone"),
        ("src/report/b.cpp", '#include "lpexplain/read.hpp"', "for the fronts alone"),
        ("src/cli/b.cpp", '#include "../../tests/a.hpp"', "tests/a.hpp is in no layer"),
        ("src/cli/b.cpp", '#include "lost.hpp"', "lost.hpp is in no layer"),
        ("src/cli/b.cpp", "#include SOME_HEADER", "by a macro"),
    ],
)
def test_refuses(check, path, line, words):
    status, (complaint,) = check(path, line)
    assert status == 1
    assert complaint.startswith(f"{path}:2: ")
    assert words in complaint


@pytest.mark.parametrize("path", ["include/lpexplain/new.hpp", "src/new/a.cpp", "src/loose.cpp"])
def test_refuses_what_is_not_listed(check, path):
    status, (complaint,) = check(path, "")
    assert status == 1
    assert complaint.startswith(f"{path}: is in no layer")


def test_refuses_a_tree_without_sources(check, tmp_path):
    assert check("README.md", "", headers=[]) == (1, [f"{tmp_path}: holds no sources"])


@pytest.mark.parametrize(
    ("scope", "clashes"), [("lpexplain", True), ("lpexplain::cli", False), ("", False)]
)
def test_refuses_two_types_of_one_name(check, scope, clashes):
    text = "namespace {} {{\nstruct Aspect {{}};\n}}  // namespace"
    check("src/base/b.hpp", text.format("lpexplain"))
    complaint = "src/data/b.cpp: lpexplain::Aspect is also defined in src/base/b.hpp"
    expected = (1, [complaint]) if clashes else (0, [])
    assert check("src/data/b.cpp", text.format(scope)) == expected
