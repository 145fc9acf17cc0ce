"""Runs the examples of the README and the docs. docs/python.md, "Tests", has the rules."""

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
            prompted = "\n".join(re.findall(r"^\$ ((?:.*\\\n)*.*)", code, re.MULTILINE))
            script = prompted if language == "console" else code
            assert script, f"this block has no command:\n{code}"
            run("bash", "-euo", "pipefail", "-c", script, stdin=subprocess.DEVNULL)
    if python:
        Path("page.py").write_text(python)
        run(sys.executable, "page.py")
