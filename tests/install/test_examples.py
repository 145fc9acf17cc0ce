"""Runs the examples of the README and the docs. docs/architecture.md, "Tests", has the rules."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.md")])
BLOCK = re.compile(
    r"^(?P<mark> *<!-- not run: \S.* -->\n)?(?P<indent> *)```(?P<language>.*)\n"
    r"(?P<code>(?s:.*?))^(?P=indent)```$",
    re.MULTILINE,
)
PROMPTED = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
RUN = {"sh", "console", "python", "cpp"}
SHOWN = {"text", "json", "csv", "cmake", "mermaid"}


def blocks_of(text):
    for block in BLOCK.finditer(text):
        if not block["mark"] and block["language"] not in SHOWN:
            yield block["language"], textwrap.dedent(block["code"])


def cpp_program(code):
    if "int main(" in code:
        return code
    includes = "".join(re.findall(r"^#include .*\n", code, re.MULTILINE))
    body = re.sub(r"^#include .*\n", "", code, flags=re.MULTILINE)
    return f"{includes}int main() {{\n{body}}}\n"


def shows(shown, printed):
    """`...` stands for any lines where it is a line, and else for any text within one."""
    lines = (
        r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in shown.splitlines()
    )
    return re.fullmatch("".join(lines), printed) is not None


def test_shown_output_may_leave_out_only_what_it_marks():
    assert shows("a\n...\nd ...\n", "a\nb\nc\nd e\n")
    assert not shows("a\nc\n", "a\nb\nc\n")
    assert not shows("a ...\n", "a b\nc\n")


def test_blocks_are_found_unless_marked():
    page = "```sh\na\n```\n<!-- not run: slow -->\n```sh\nb\n```\n"
    page += "```json\n1\n```\n- x\n  ```\n  c\n  ```\n"
    assert list(blocks_of(page)) == [("sh", "a\n"), ("", "c\n")]


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if any(blocks_of(p.read_text()))],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_examples_run(page, tmp_path, monkeypatch, run, command, build_project):
    shutil.copytree(ROOT / "examples", "examples")
    Path("build/release").mkdir(parents=True)
    Path("build/release/bin").symlink_to(command.parent)
    monkeypatch.setenv("PATH", f"{command.parent}{os.pathsep}{os.environ['PATH']}")

    python = ""
    for number, (language, code) in enumerate(blocks_of(page.read_text())):
        assert language in RUN, f"give this block one of the languages {RUN | SHOWN}:\n{code}"
        if language == "python":
            python += code
        elif language == "cpp":
            project = shutil.copytree(ROOT / "examples/cpp", tmp_path / f"program{number}")
            (project / "explain_file.cpp").write_text(cpp_program(code))
            run(build_project(project) / "explain_file")
        else:
            script = "\n".join(PROMPTED.findall(code)) if language == "console" else code
            assert script, f"this block has no command:\n{code}"
            printed = run("bash", "-euo", "pipefail", "-c", script, stdin=subprocess.DEVNULL)
            if language == "console":
                assert shows(PROMPTED.sub("", code), printed), f"{code}\nprinted:\n{printed}"
    if python:
        Path("page.py").write_text(python)
        run(sys.executable, "page.py")
